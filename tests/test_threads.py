import os
import subprocess
import sys
import threading

import pytest

from fsrank.errors import InputError
from fsrank.threads import parallel_map, thread_count


def test_results_keep_their_order_and_progress_is_told():
    seen = []
    assert parallel_map(abs, range(-5, 0), 2, lambda *step: seen.append(step)) == [5, 4, 3, 2, 1]
    assert seen == [(done, 5) for done in range(1, 6)]


def test_inner_loops_spend_no_threads_of_their_own():
    def outer(_):
        return parallel_map(lambda _: threading.get_ident(), range(4), 4)

    assert len({ident for inner in parallel_map(outer, range(6), 2) for ident in inner}) <= 2


def test_the_budget_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("FSRANK_THREADS", "3")
    assert (thread_count(), thread_count(1)) == (3, 1)
    with pytest.raises(InputError, match="1 or more"):
        thread_count(0)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_does_not_wait_for_an_item_to_finish():
    program = """
import os, signal, threading, time, polars
from fsrank.threads import parallel_map
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    parallel_map(time.sleep, [600, 600])
except KeyboardInterrupt:
    os._exit(7)
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 7
