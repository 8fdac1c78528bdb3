"""The flow that brings a repository up to date."""

import time
from collections import Counter

from prefect import flow

from fsrank.errors import InputError, listing
from fsrank.flows import artifacts, history, stages
from fsrank.flows.tasks import tell
from fsrank.repository.jobs import backlog, damage
from fsrank.repository.jobs.arrivals import find_arrivals
from fsrank.repository.jobs.request import Request
from fsrank.repository.store import failures
from fsrank.repository.store.failures import Verdict

_MOST_READS = 3  # of a file that keeps changing, in one run


@flow(persist_result=False)
def sync(request: Request) -> None:
    """Ingest new files, characterise and score them, retrain, and find their key features."""
    if not request.home.is_absolute():  # a worker's runs start in a temporary folder
        raise InputError(f"The repository's folder must be an absolute path, not {request.home}.")
    request = request.checked()
    with backlog.turn(request.repository, wait=False) as ours:
        if not ours:
            return history.end_as_idle("another run is at work")
        backlog.recover(request.repository)
        history.close_dead_runs_of(request.home)
        if not backlog.has_work(request):
            return history.end_as_idle("nothing new")

        set_aside = request.by_hand and backlog.has_set_aside(request)
        _do_what_is_missing(request)
        if damage.discard_damaged(request.repository):  # a step came upon it
            _do_what_is_missing(request)
        if set_aside:  # last, since it may bring the machine down again
            failures.reopen(request.repository, Verdict.SET_ASIDE)
            _do_what_is_missing(request)
        request.repository.sweep()
        return artifacts.publish_results(request)


def _do_what_is_missing(request: Request) -> None:
    _ingest_arrivals(request)
    stages.characterise(request, backlog.to_characterise(request))
    stages.score(request, backlog.to_score(request))
    stages.retrain(request, backlog.to_retrain(request))
    stages.key_features(request, backlog.to_search(request))


def _ingest_arrivals(request: Request) -> None:
    """Look again after each batch, since files arrive meanwhile and copies replace originals."""
    reads: Counter[str] = Counter()
    announced: set[str] = set()
    while True:
        arrivals = find_arrivals(request, with_retries=not reads)
        if batch := [work for work in arrivals.ready if reads[work.subject] < _MOST_READS]:
            reads.update(work.subject for work in batch)
            stages.ingest(request, batch)
        elif request.by_hand and (awaited := set(arrivals.copying) - set(reads)):
            if not awaited <= announced:
                tell(f"Waiting for {listing(sorted(awaited))}, still being written.")
            announced |= awaited
            time.sleep(0.5)
        else:
            return
