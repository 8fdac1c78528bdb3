import json
import os
import socket
from contextlib import ExitStack

import pytest
from repositories import QUICK, environment_with, eventually, results, started

from fsrank.flows import cluster

pytest.importorskip("prefect_dask")

# The first worker to score a dataset is killed in the middle of it. None may import DuckDB.
DOOMED_WORKER = """
import os, sys
from fsrank.model_selection import pairs as engine

sys.modules["duckdb"] = None

def score_pairs(*arguments, real=engine.score_pairs, **options):
    try:
        open(os.path.join(os.path.dirname(__file__), "killed"), "x")
    except FileExistsError:
        return real(*arguments, **options)
    os.kill(os.getpid(), 9)

engine.score_pairs = score_pairs
"""


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_a_cluster_that_loses_a_worker_gives_the_tables_of_a_local_run(
    corpus, clean, tmp_path, cli
):
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    contact, home = tmp_path / "scheduler.json", tmp_path / "home"
    with ExitStack() as stack:
        log = stack.enter_context((tmp_path / "dask.log").open("w"))

        def dask(*arguments, **options):
            command = started(*arguments, *local, module="dask", stdout=log, **options)
            return stack.enter_context(command)

        dask("scheduler", "--port", "0", "--scheduler-file", contact)
        worker = ("worker", "--scheduler-file", contact, "--nthreads", "1", "--no-nanny")
        environment = environment_with(tmp_path, DOOMED_WORKER)
        workers = [dask(*worker, env=environment, cwd=tmp_path) for _ in range(2)]
        address = json.loads(eventually(lambda: contact.exists() and contact.read_text()))[
            "address"
        ]

        cli("sync", corpus, "--home", home, *QUICK, "--dask", address, timeout=240)
        assert {worker.poll() for worker in workers} == {None, -9}

    assert results(home) == results(clean)


def test_an_address_with_no_scheduler_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path))
    monkeypatch.setenv("DO_NOT_TRACK", "1")
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with (
            pytest.raises(cluster.ClusterError, match="No Dask scheduler"),
            cluster.connected(address, print),
        ):
            pass
