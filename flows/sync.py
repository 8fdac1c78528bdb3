"""The flow that brings a repository up to date."""

import time
from collections import Counter
from typing import Any

from prefect import flow, get_run_logger
from prefect.states import State

from fsrank.errors import InputError, listing
from fsrank.flows import artifacts, history, stages
from fsrank.flows.tasks import Causes, ending, tell
from fsrank.repository.jobs import backlog, damage
from fsrank.repository.jobs.arrivals import find_arrivals
from fsrank.repository.jobs.request import Request
from fsrank.repository.store import failures
from fsrank.repository.store.failures import Verdict

_MOST_READS = 3  # of a file that keeps changing, in one run


@flow(persist_result=False)
def sync(request: Request) -> State[Any] | None:
    """Ingest new files, score and analyse them, retrain, and pool the studies of each question."""
    if not request.home.is_absolute():  # a worker's runs start in a temporary folder
        raise InputError(f"The repository's folder must be an absolute path, not {request.home}.")
    request = request.checked()
    with backlog.turn(request.repository, wait=False) as ours:
        if not ours:
            history.end_as_idle("another run is at work")
            return None
        backlog.recover(request.repository)
        history.close_dead_runs_of(request.home)
        if not backlog.has_work(request):
            if not artifacts.are_stale(request):
                history.end_as_idle("nothing new")
                return None
            history.name_run("the list of failures")

        set_aside = request.by_hand and backlog.has_set_aside(request)
        causes = _do_what_is_missing(request)
        if damage.discard_damaged(request.repository):  # a step may have come upon some
            causes |= _do_what_is_missing(request)
        if set_aside:  # last, since it may bring the machine down again
            failures.reopen(request.repository, Verdict.SET_ASIDE)
            causes |= _do_what_is_missing(request)
        request.repository.sweep()
        artifacts.publish_results(request)
        return _ending(request, causes)


def _do_what_is_missing(request: Request) -> Causes:
    causes = _ingest_arrivals(request)
    for stage, find_work in stages.AFTER_INGEST:
        causes |= stage(request, find_work(request))
    return causes


def _ending(request: Request, causes: Causes) -> State[Any] | None:
    """Failed, with each cause in this run's own log, unless a later try succeeded."""
    standing = failures.standing(request.repository)
    causes = {work: why for work, why in causes.items() if (work.subject, work.step) in standing}
    for work, cause in causes.items():
        get_run_logger().error("%s failed: %s", work.title, cause)
    return ending(causes)


def _ingest_arrivals(request: Request) -> Causes:
    """Look again after each batch, since files arrive meanwhile and copies replace originals."""
    reads: Counter[str] = Counter()
    announced: set[str] = set()
    causes = Causes()
    while True:
        arrivals = find_arrivals(request, with_retries=not reads)
        if batch := [work for work in arrivals.ready if reads[work.subject] < _MOST_READS]:
            reads.update(work.subject for work in batch)
            causes |= stages.ingest(request, batch)
        elif request.by_hand and (awaited := set(arrivals.copying) - set(reads)):
            if not awaited <= announced:
                tell(f"Waiting for {listing(sorted(awaited))}, still being written.")
            announced |= awaited
            time.sleep(0.5)
        else:
            return causes
