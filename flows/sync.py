"""The flow that brings a repository up to date."""

import time

from prefect import flow

from fsrank.flows import artifacts, history, stages
from fsrank.flows.tasks import tell
from fsrank.jobs import backlog
from fsrank.jobs.arrivals import find_arrivals
from fsrank.jobs.request import Request
from fsrank.store import failures
from fsrank.store.failures import Verdict


@flow(persist_result=False)
def sync(request: Request) -> None:
    """Ingest new files, characterise and score them, retrain, and find their key features."""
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
    tried, waiting = set(), False
    while True:
        arrivals = find_arrivals(request)
        if fresh := [work for work in arrivals.ready if work not in tried]:
            tried.update(fresh)
            stages.ingest(request, fresh)
        elif arrivals.copying and request.by_hand:
            if not waiting:
                tell(f"Waiting for {arrivals.copying[0]}, which is still being written.")
            waiting = True
            time.sleep(0.5)
        else:
            return
