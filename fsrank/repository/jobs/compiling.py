"""On the first run, compile the usual kernels in several processes: numba uses one core in each."""

import os
import subprocess
import sys

from fsrank._runtime.garbage import collect_seldom
from fsrank._runtime.threads import thread_count

# With more, all would be waiting for the longest task.
_MOST_PROCESSES = 3


def compile_if_first_run(threads: int | None = None) -> None:
    """Whatever this leaves out, or fails to do, is compiled when it is first called."""
    from fsrank._runtime.compiled import is_first_run  # importing it loads numba

    n_helpers = min(thread_count(threads), _MOST_PROCESSES) - 1
    if n_helpers and sys.executable and is_first_run():
        _compile_with(n_helpers)


def _compile_with(n_helpers: int) -> None:
    from fsrank.repository.jobs.warming import USUAL

    # The queue is a pipe with a byte for each task, so that each is taken by one process.
    queue, inlet = os.pipe()
    os.write(inlet, bytes(range(len(USUAL))))
    os.close(inlet)
    # The helpers must import the same fsrank, and nothing from the user's folder.
    command, quiet = [sys.executable, "-P", "-m", __name__], subprocess.DEVNULL
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    helpers = [
        subprocess.Popen(command, stdin=queue, stdout=quiet, stderr=quiet, env=environment)
        for _ in range(n_helpers)
    ]
    try:
        _take_tasks(queue)
        for helper in helpers:
            helper.wait()
    finally:
        os.close(queue)
        for helper in helpers:
            helper.kill()
            helper.wait()


def _take_tasks(queue: int) -> None:
    from fsrank.repository.jobs.warming import USUAL

    while task := os.read(queue, 1):
        USUAL[task[0]]()


if __name__ == "__main__":
    collect_seldom()
    _take_tasks(sys.stdin.fileno())
