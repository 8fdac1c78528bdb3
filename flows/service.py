"""`fsrank serve`: a Prefect server, and the flows on a schedule."""

from collections.abc import Callable

from fsrank.errors import RepositoryError
from fsrank.flows.messages import Listener
from fsrank.flows.server import Server, prefect_server
from fsrank.repository.jobs import backlog
from fsrank.repository.jobs.request import Request


def serve_forever(
    request: Request,
    port: int,
    interval: float,
    listen: Listener,
    announce: Callable[[Server], None],
) -> None:
    repository = request.repository
    repository.prepare()
    with backlog.turn(repository, wait=False, at="serve") as alone:
        if not alone:
            raise RepositoryError(
                f"fsrank serve is already running on {repository.home}. Stop it first, or choose "
                "another repository with --home."
            )
        with prefect_server(repository.prefect, port) as server:
            from fsrank.flows.schedule import run_on_schedule  # Prefect's settings are made

            server.wait_until_ready()
            announce(server)
            run_on_schedule(server, request, interval, listen)
