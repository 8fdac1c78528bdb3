"""Run the flows once, in a child process, so that a file that kills it stops nothing else."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from fsrank.flows import processes
from fsrank.flows.messages import Listener
from fsrank.flows.server import Server, explaining_outages, temporary_server
from fsrank.repository.jobs import attempts, backlog
from fsrank.repository.jobs.request import Request
from fsrank.repository.store import failures
from fsrank.repository.store.failures import Verdict
from fsrank.repository.store.repository import Repository


def sync_once(request: Request, listen: Listener, *, retry: bool = False) -> bool:
    """Do what is missing, and return whether there was anything. If not, Prefect never starts."""
    repository = request.repository
    # The child takes the turn at work, so a second sync waits here rather than start a server.
    with _our_turn(repository, "sync", listen):
        with _our_turn(repository, "work", listen):
            backlog.recover(repository)
            if retry:
                failures.reopen(repository, Verdict.FAILED)
            if not backlog.has_work(request):
                return False
        listen("Starting Prefect.")
        with temporary_server(repository) as server:
            while not _ran_to_its_end(server, request, listen):
                server.check_alive()
        return True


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


def blame(repository: Repository, death: processes.ChildDied, listen: Listener) -> None:
    """Count a death against the work in flight. With none, starting again would not help."""
    work = attempts.count_crash(repository, death.pid, death.ending)
    if work is None:
        raise death
    listen(f"{work.title}: the process died ({death.ending}).")


@contextmanager
def _our_turn(repository: Repository, at: str, listen: Listener) -> Iterator[None]:
    with backlog.turn(repository, wait=False, at=at) as free:
        if not free:
            listen("Another fsrank is working on this repository. Waiting for it.")
        with backlog.turn(repository, wait=True, at=at):
            yield


def _ran_to_its_end(server: Server, request: Request, listen: Listener) -> bool:
    # Requests wait at our server's open port, so the child does its imports while that starts.
    try:
        with supervised(request.repository, _run_flows, request) as flows:
            while flows.relay(listen, patience=1):
                server.check_alive()
    except processes.ChildDied as death:
        blame(request.repository, death, listen)
        return False
    return True


def _run_flows(request: Request) -> None:
    from prefect.exceptions import FailedRun

    from fsrank.flows.sync import sync

    # A run in which a file failed is shown as failed, but has done all that it could.
    with (
        _our_turn(request.repository, "work", processes.report),
        explaining_outages(),
        suppress(FailedRun),
    ):
        sync(request)
