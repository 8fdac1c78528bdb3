import os
import subprocess
import sys
import threading

import pytest

from fsrank._runtime.threads import parallel_map, thread_count
from fsrank.errors import InputError


def test_results_keep_their_order_and_progress_is_told():
    seen = []
    assert parallel_map(abs, range(-5, 0), 2, lambda *step: seen.append(step)) == [5, 4, 3, 2, 1]
    assert seen == [(done, 5) for done in range(1, 6)]


def test_inner_loops_spend_no_threads_of_their_own():
    def outer(_):
        return parallel_map(lambda _: threading.get_ident(), range(4), 4)

    assert len({ident for inner in parallel_map(outer, range(6), 2) for ident in inner}) <= 2


def test_an_inner_loop_gets_the_threads_that_the_outer_one_leaves_idle():
    together = threading.Barrier(2, timeout=30)

    def inner(item):
        together.wait()  # passes only if another thread has an item too
        return -item

    def outer(items):
        return parallel_map(inner, items)

    assert parallel_map(outer, [[1, 2], []], 3) == [[-1, -2], []]


def test_deeply_shared_loops_keep_their_order_and_pass_on_an_error():
    def tree(depth):
        return parallel_map(tree, range(depth), 4) if depth else "leaf"

    def plain(depth):
        return [plain(each) for each in range(depth)] if depth else "leaf"

    assert tree(9) == plain(9)
    with pytest.raises(ZeroDivisionError):
        parallel_map(lambda items: parallel_map(lambda n: 1 / n, items), [[1, 0, 2], []], 4)


def test_the_budget_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("FSRANK_THREADS", "3")
    assert (thread_count(), thread_count(1)) == (3, 1)
    with pytest.raises(InputError, match="1 or more"):
        thread_count(0)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_does_not_wait_for_an_item_to_finish():
    program = """
import os, signal, threading, time, polars
from fsrank._runtime.threads import parallel_map
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    parallel_map(time.sleep, [600, 600])
except KeyboardInterrupt:
    os._exit(7)
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 7
