"""Timing of calls and of commands."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import psutil
from threadpoolctl import threadpool_limits


def seconds(call: Callable[[], Any], budget: float = 0.6) -> float:
    """The best of up to nine runs on one BLAS thread; only one, if that takes `budget` seconds."""
    times: list[float] = []
    with threadpool_limits(1):
        while len(times) < 9 and sum(times) < budget:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
    return min(times)


def run_python(
    *arguments: Any, python: str = sys.executable, **environment: str
) -> tuple[float, float]:
    """Seconds of a new Python process, and the peak megabytes of it and its children together."""
    start, peak = time.perf_counter(), 0
    command = [python, *map(str, arguments)]
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, env=os.environ | environment, stdout=output, stderr=output)
        family, polls = [process], 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                if (polls := polls + 1) % 50 == 0:
                    family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.01)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(output.read().decode())
    return time.perf_counter() - start, peak / 2**20


def print_row(cells: Iterable[Any], is_header: bool = False) -> None:
    """A row of a Markdown table."""
    texts = list(map(str, cells))
    print("| " + " | ".join(texts) + " |", flush=True)
    if is_header:
        print("|---" * len(texts) + "|")
