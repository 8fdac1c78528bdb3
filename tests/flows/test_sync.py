import os
import signal

import pytest
from repositories import (
    QUICK,
    alive,
    column,
    environment_with,
    eventually,
    family,
    read_until,
    results,
    rows,
    started,
    write_dataset,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

FAULTY_STEPS = """
import os, sys, time

if "--multiprocessing-fork" in sys.argv:
    from fsrank.data import problem

    def prepare(data, prepare=problem.prepare, met=[]):
        if data.name == "deadly":
            os.kill(os.getpid(), 9)
        if data.name == "flaky" and not met:
            met.append(data.name)
            raise OSError("stale file handle")
        return prepare(data)

    problem.prepare = prepare
    from fsrank.repository.jobs import steps

    steps.score = lambda *_: time.sleep(60)
"""


def test_a_sync_of_a_full_repository_computes_nothing(corpus, clean, cli):
    before = results(clean)
    assert len(before["pair_scores"]) == 2 * 12
    assert {row[0] for row in before["metafeatures"]} == {"a", "b"}
    assert [row[0] for row in before["failures"]] == ["bad"]
    assert [len(before[view]) for view in ("feature_effects", "pooled_effects")] == [24, 12]
    assert {row[1:3] for row in before["transfers"]} == {("a", "b"), ("b", "a")}
    leading = column(clean, "SELECT DISTINCT feature FROM key_features WHERE rank = 1")
    assert {name.partition("_")[0] for name in leading} == {"planted"}

    again = cli("sync", corpus, "--home", clean, *QUICK, "--json")
    assert again.stderr.startswith("Nothing new")
    assert again.json["datasets"] == 2
    assert results(clean) == before
    assert [row[0] for row in rows(clean, "picks")] == ["a", "b"]


@posix_only
def test_kills_and_then_two_syncs_at_once_end_with_the_tables_of_a_clean_run(
    corpus, clean, tmp_path
):
    command = ("sync", corpus, "--home", tmp_path, *QUICK)
    with started(*command) as process:
        read_until(process, "ingest a:")
        everyone = family(process)
        process.kill()
        eventually(lambda: not alive(everyone), seconds=10)
    with started(*command, start_new_session=True) as process:
        read_until(process, "score paper a:")
        os.killpg(process.pid, signal.SIGKILL)

    with started(*command) as one, started(*command) as other:
        told = one.communicate()[0] + other.communicate()[0]
    assert (one.returncode, other.returncode) == (0, 0)
    assert "score paper a:" not in told
    assert told.count("key features a:") == 1
    assert results(tmp_path) == results(clean)


@posix_only
def test_a_deadly_file_passing_faults_and_copies_block_nothing_and_ctrl_c_blames_no_file(tmp_path):
    home = tmp_path / "home"
    inbox, note = home / "inbox", home / "store" / "in-flight.json"
    for seed, name in enumerate(("deadly", "flaky", "slow")):
        write_dataset(inbox / f"{name}.csv", seed)
    lines = (inbox / "slow.csv").read_text().splitlines(keepends=True)
    options = {"env": environment_with(tmp_path, FAULTY_STEPS), "start_new_session": True}
    with (inbox / "slow.csv").open("w") as copy, started("sync", "--home", home, **options) as sync:
        print(*lines[:15], sep="", end="", file=copy, flush=True)
        while "Waiting for inbox/slow.csv" not in next(sync.stdout):
            os.utime(copy.name)  # on a busy machine, the copy would stall for too long
        copy.writelines(lines[15:])
        copy.close()
        read_until(sync, "characterise slow:")
        eventually(lambda: note.exists() and "score standard" in note.read_text())
        everyone = family(sync)
        os.killpg(sync.pid, signal.SIGINT)
        told = sync.communicate(timeout=20)[0]

    assert sync.returncode == 130
    assert "Traceback" not in told
    assert not note.exists()
    eventually(lambda: not alive(everyone), seconds=10)
    stored = rows(home, "SELECT dataset, n_samples FROM datasets ORDER BY ALL")
    assert stored == [("flaky", 20), ("slow", 20)]
    [(name, verdict, cause)] = rows(home, "SELECT dataset, verdict, cause FROM failures")
    assert (name, verdict) == ("deadly", "failed")
    assert "SIGKILL" in cause


def test_mistakes_are_named_before_anything_starts(tmp_path, cli):
    home = ("--home", tmp_path / "home")
    assert "not a folder" in cli("sync", tmp_path / "none", *home, ok=False).stderr
    assert "standard" in cli("sync", "--protocol", "best", *home, ok=False).stderr
    assert not (tmp_path / "home").exists()
