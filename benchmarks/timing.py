"""Timing of calls and of commands."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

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


def run_python(*arguments: Any, **environment: str) -> tuple[float, float]:
    """Seconds and peak megabytes of a new Python process. Linux and macOS only."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    assert process.stderr is not None
    errors = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(errors)
    return time.perf_counter() - start, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def print_row(cells: Iterable[Any], is_header: bool = False) -> None:
    """A row of a Markdown table."""
    texts = list(map(str, cells))
    print("| " + " | ".join(texts) + " |", flush=True)
    if is_header:
        print("|---" * len(texts) + "|")
