import os
import signal
import time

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

FAULTY_READER = """
import os, pathlib, sys, time

if "--multiprocessing-fork" in sys.argv:
    from fsrank.data import problem

    def prepare(data, prepare=problem.prepare, met=[]):
        if data.name == "deadly":
            os.kill(os.getpid(), 9)
        if data.name == "endless":
            time.sleep(600)
        if data.name == "flaky" and not met:
            met.append(data.name)
            raise OSError("stale file handle")
        return prepare(data)

    problem.prepare = prepare
"""


def test_sync_fills_the_tables_and_a_second_one_computes_nothing(corpus, clean, cli):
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


@posix_only
@pytest.mark.slow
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
@pytest.mark.slow
def test_a_deadly_file_blocks_no_other_and_passing_faults_and_copies_are_waited_out(tmp_path):
    inbox = tmp_path / "home" / "inbox"
    for seed, name in enumerate(("deadly", "flaky", "slow")):
        write_dataset(inbox / f"{name}.csv", seed)
    lines = (inbox / "slow.csv").read_text().splitlines(keepends=True)
    environment = environment_with(tmp_path, FAULTY_READER)
    command = ("sync", "--home", inbox.parent, *QUICK, "--no-key-features", "--no-analysis")
    with (inbox / "slow.csv").open("w") as copy, started(*command, env=environment) as process:
        print(*lines[:15], sep="", end="", file=copy, flush=True)
        read_until(process, "Waiting for inbox/slow.csv")
        copy.writelines(lines[15:])
        copy.close()
        read_until(process, "score paper slow:")

    assert rows(inbox.parent, "SELECT dataset, n_samples FROM datasets ORDER BY ALL") == [
        ("flaky", 20),
        ("slow", 20),
    ]
    [(name, verdict, cause)] = rows(inbox.parent, "SELECT dataset, verdict, cause FROM failures")
    assert (name, verdict) == ("deadly", "failed")
    assert "SIGKILL" in cause


@posix_only
@pytest.mark.slow
def test_ctrl_c_stops_everything_quietly_and_blames_no_file(tmp_path):
    write_dataset(tmp_path / "inbox" / "endless.csv")
    note = tmp_path / "store" / "in-flight.json"
    options = {"env": environment_with(tmp_path, FAULTY_READER), "start_new_session": True}
    with started("sync", "--home", tmp_path, **options) as process:
        eventually(note.exists)
        time.sleep(0.1)
        everyone = family(process)
        os.killpg(process.pid, signal.SIGINT)
        told = process.communicate(timeout=20)[0]
    assert process.returncode == 130
    assert "Traceback" not in told
    assert not note.exists()
    eventually(lambda: not alive(everyone), seconds=10)


def test_mistakes_are_named_before_anything_starts(tmp_path, cli):
    home = ("--home", tmp_path / "home")
    assert "not a folder" in cli("sync", tmp_path / "none", *home, ok=False).stderr
    assert "standard" in cli("sync", "--protocol", "best", *home, ok=False).stderr
    assert not (tmp_path / "home").exists()
