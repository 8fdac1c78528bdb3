import os

import pytest
from repositories import ingest, quick_request, rows, run, write_dataset

from fsrank.errors import RepositoryError
from fsrank.repository.jobs import attempts, backlog
from fsrank.repository.jobs.arrivals import find_arrivals
from fsrank.repository.store import failures

FAILURES = "SELECT dataset, verdict, attempts FROM failures"


@pytest.fixture
def job(tmp_path):
    write_dataset(tmp_path / "inbox" / "a.csv")
    return quick_request(tmp_path)


def die_during(job, work):
    with pytest.raises(SystemExit), attempts.in_flight(job.repository, work):
        raise SystemExit


def raising(error):
    def step(*_):
        raise error

    return step


def test_a_passing_fault_is_tried_in_three_runs_and_then_set_aside(job):
    tries = [run(raising(OSError("stale")), job, find_arrivals(job).ready) for _ in range(4)]
    assert tries == [["a"], ["a"], ["a"], []]
    assert rows(job.home, FAILURES) == [("a", "set aside", 3)]


def test_a_fault_of_the_repository_stops_the_run_and_blames_no_file(job):
    with pytest.raises(RepositoryError):
        run(raising(RepositoryError("full")), job, find_arrivals(job).ready)
    assert rows(job.home, FAILURES) == []


def test_work_that_kills_its_process_fails_until_its_file_changes(job):
    for _ in range(3):
        [work] = find_arrivals(job).ready
        die_during(job, work)
        assert attempts.count_crash(job.repository, os.getpid(), "SIGKILL") == work
    assert rows(job.home, FAILURES) == [("a", "failed", 3)]
    assert not backlog.has_work(quick_request(job.home, by_hand=True))
    write_dataset(job.source / "a.csv", seed=1)
    run(raising(OSError("stale")), job, find_arrivals(job).ready)
    assert rows(job.home, FAILURES) == [("a", "retrying", 1)]


def test_work_in_flight_when_whole_runs_die_is_set_aside_but_never_given_up(job):
    for deaths in range(3):
        assert rows(job.home, FAILURES) == [], deaths
        die_during(job, *find_arrivals(job).ready)
        backlog.recover(job.repository)
    assert rows(job.home, FAILURES) == [("a", "set aside", 3)]
    assert not backlog.has_work(job)
    assert backlog.has_work(quick_request(job.home, by_hand=True))
    failures.reopen(job.repository, failures.Verdict.SET_ASIDE)
    assert ingest(job) == ["a"]
    assert rows(job.home, "FROM store.failure") == []


def test_work_stopped_on_purpose_is_not_counted(job):
    die_during(job, *find_arrivals(job).ready)
    attempts.excuse(job.repository, os.getpid())
    backlog.recover(job.repository)
    assert rows(job.home, "FROM store.failure") == []
