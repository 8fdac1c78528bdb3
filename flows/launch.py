"""Run the flows once, in a child process, so that a file that kills it stops nothing else."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from fsrank.flows import processes
from fsrank.flows.messages import Listener
from fsrank.flows.server import Server, explaining_outages, temporary_server
from fsrank.jobs import attempts, backlog
from fsrank.jobs.request import Request
from fsrank.store import failures
from fsrank.store.failures import Verdict
from fsrank.store.repository import Repository


def sync_once(request: Request, listen: Listener, *, retry: bool = False) -> bool:
    """Do what is missing, and return whether there was anything. If not, Prefect never starts."""
    repository = request.repository
    with backlog.turn(repository, wait=False) as free:
        if not free:
            listen("Another fsrank is working on this repository. Waiting for it.")
    with backlog.turn(repository, wait=True):
        backlog.recover(repository)
        if retry:
            failures.reopen(repository, Verdict.FAILED)
        if not backlog.has_work(request):
            return False

    listen("Starting Prefect.")
    with temporary_server() as server:
        while True:
            try:
                _run_to_its_end(server, request, listen)
                return True
            except processes.ChildDied as death:
                if not blame(repository, death, listen):
                    raise


@contextmanager
def supervised(
    repository: Repository, function: Callable[..., object], *arguments: Any
) -> Iterator[processes.Child]:
    """A child that runs flows. If it is we who stop it, its work is not blamed."""
    with processes.child(function, *arguments) as child:
        try:
            yield child
        finally:
            if child.process.is_alive():
                child.process.kill()
                child.process.join()
                attempts.excuse(repository, child.pid)


def blame(repository: Repository, death: processes.ChildDied, listen: Listener) -> bool:
    """Count a death against the work in flight, and return whether there was any."""
    work = attempts.count_crash(repository, death.pid, death.ending)
    if work:
        listen(f"{work.step} {work.name or 'metamodels'}: the process died ({death.ending}).")
    return work is not None


def _run_to_its_end(server: Server, request: Request, listen: Listener) -> None:
    # Requests wait at our server's open port, so the child does its imports while that starts.
    with supervised(request.repository, _run_flows, request) as flows:
        while flows.relay(listen, patience=1):
            server.check_alive()


def _run_flows(request: Request) -> None:
    from fsrank.flows.sync import sync

    with backlog.turn(request.repository, wait=True), explaining_outages():
        sync(request)
