"""Run a step on each piece of work as a Prefect task. One that fails holds up no other."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

from prefect import Task, get_run_logger, task
from prefect.artifacts import create_progress_artifact, update_progress_artifact
from prefect.cache_policies import NO_CACHE
from prefect.states import Failed, State

from fsrank.errors import InputError, listing
from fsrank.flows import processes
from fsrank.flows.cluster import connected
from fsrank.flows.messages import Advance
from fsrank.repository.jobs import attempts
from fsrank.repository.jobs.compiling import compile_if_first_run
from fsrank.repository.jobs.request import Request
from fsrank.repository.jobs.steps import Compute, Step
from fsrank.repository.store.failures import Work

Causes = dict[Work, str]
"""Why each piece of work failed."""

_RETRY_DELAYS = [1.0, 4.0]
_SECONDS_BETWEEN_UPDATES = 3


def tell(message: str, level: int = logging.INFO) -> None:
    """Log in the UI, and on the terminal of the command that started the flows."""
    get_run_logger().log(level, "%s", message)
    processes.report(message)


def run_here(step: Step, request: Request, works: list[Work]) -> Causes:
    """One dataset at a time, since each uses every core."""
    meter, causes = _Meter(works), Causes()

    def compute(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        compile_if_first_run(request.threads)
        return function(*arguments, **options, threads=request.threads, progress=meter.within)

    for work in works:
        state = _task(step, request, work, compute, watched=True)(return_state=True)
        causes |= _settle(request, work, state)
        meter.advance()
    return causes


def run_on_cluster(step: Step, request: Request, works: list[Work]) -> Causes:
    """The tasks stay here, to load and commit. Only their computations travel."""
    meter, waiting, causes = _Meter(works), works[::-1], Causes()
    running: dict[Future[State[Any]], Work] = {}
    with connected(str(request.dask), tell) as cluster:
        while waiting or running:
            for _ in range(min(len(waiting), cluster.capacity() - len(running))):
                work = waiting.pop()
                submitted = _task(step, request, work, cluster.compute, watched=False).submit()
                running[submitted.wrapped_future] = work  # type: ignore[attr-defined]
            for future in wait(running, timeout=5, return_when=FIRST_COMPLETED).done:
                causes |= _settle(request, running.pop(future), future.result())
                meter.advance()
    return causes


def _task(
    step: Step, request: Request, work: Work, compute: Compute, watched: bool
) -> Task[[], Any]:
    """`watched` work is blamed if this process dies."""

    @task(
        name=work.step,
        task_run_name=lambda: work.title,
        retries=len(_RETRY_DELAYS),
        retry_delay_seconds=_RETRY_DELAYS,
        retry_condition_fn=lambda task, task_run, state: attempts.may_pass(_error(state)),
        cache_policy=NO_CACHE,
        persist_result=False,
    )
    def run() -> State[Any] | None:
        try:
            with attempts.in_flight(request.repository, work) if watched else nullcontext():
                outcome = step(request, work, compute)
        except InputError as error:  # raising it would bury the cause in a traceback
            return Failed(message=str(error), data=error)
        tell(f"{work.title}: {outcome}")
        return None

    return run


def ending(causes: Causes) -> State[Any] | None:
    """What a flow returns, so that a run in which anything failed is shown as failed."""
    titles = listing(work.title for work in causes)
    return Failed(message=f"Failed: {titles}. The log says why.") if causes else None


def _settle(request: Request, work: Work, state: State[Any]) -> Causes:
    if state.is_completed():
        return {}
    cause = attempts.record_error(request.repository, work, _error(state))
    tell(f"{work.title} failed: {cause}", logging.ERROR)
    return {work: cause}


def _error(state: State[Any]) -> Any:
    return state.result(raise_on_failure=False)


class _Meter:
    """A stage's progress, on the terminal and as an artifact."""

    def __init__(self, works: list[Work]) -> None:
        self._done, self._total, self._updated = 0, len(works), time.monotonic()
        self._report = partial(Advance, works[0].step, total=self._total)
        self._artifact: Any = create_progress_artifact(0, description=works[0].step)
        processes.report(self._report(0))

    def within(self, done: int, total: int) -> None:
        # A computation may count to its total several times, and only `advance` ends the work.
        self._show(self._done + done / (total + 1))

    def advance(self) -> None:
        self._done += 1
        self._show(self._done)

    def _show(self, done: float) -> None:
        processes.report(self._report(done))
        if done == self._total or time.monotonic() > self._updated + _SECONDS_BETWEEN_UPDATES:
            with suppress(Exception):  # a fault of the server must not pass for the dataset's
                update_progress_artifact(self._artifact, 100 * done / self._total)
            self._updated = time.monotonic()
