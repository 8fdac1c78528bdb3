"""One thread budget for all of fsrank: serial kernels on a pool, with BLAS held to one thread."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache

import psutil
from threadpoolctl import ThreadpoolController

from fsrank.errors import InputError

Progress = Callable[[int, int], None]
"""Called with the units of work done and their total."""

_worker = threading.local()


def thread_count(threads: int | None = None) -> int:
    """The threads asked for; else `FSRANK_THREADS`; else, as for -1, every core we may use."""
    asked = os.environ.get("FSRANK_THREADS", "-1") if threads is None else str(threads)
    if asked == "-1":
        process = psutil.Process()
        cores = process.cpu_affinity() if hasattr(process, "cpu_affinity") else None
        return len(cores) if cores else os.cpu_count() or 1
    if not asked.isdecimal() or int(asked) < 1:
        raise InputError(f"The number of threads must be 1 or more, or -1 for all, not {asked}.")
    return int(asked)


def parallel_map[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[Result]:
    """Apply `function` to each item, and return the results in order.

    The outermost loop spends the budget: a call from inside it gets only the threads that it
    leaves idle. An error or Ctrl-C stops every loop, inner ones too, at its next item.
    """
    if hasattr(_worker, "crew"):
        return _worker.crew.map_inside(function, items)
    with parallel_stream(function, items, threads, progress) as results:
        return list(results)


@contextmanager
def parallel_stream[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int | None = None,
    progress: Progress | None = None,
) -> Iterator[Iterator[Result]]:
    """As `parallel_map`, for results that are too large to hold all at once."""
    queue = list(items)
    if hasattr(_worker, "crew"):
        yield (_worker.crew.run(function, item) for item in queue)
        return
    if len(queue) == 1 and not progress:
        with serial_blas():
            yield iter([function(queue[0])])
        return

    def reported(futures: deque[Future[Result]]) -> Iterator[Result]:
        for done in range(1, len(queue) + 1):
            # Polars' signal handler restarts a wait, so one without end would sit out Ctrl-C.
            while not wait([futures[0]], timeout=0.2).done:
                pass
            if progress:
                progress(done, len(queue))
            yield futures.popleft().result()

    _keep_freed_memory()
    crew = _Crew(thread_count(threads))
    with serial_blas():
        try:
            yield reported(crew.start(function, queue))
        finally:
            crew.stop()


class _Crew:
    """The threads of an outermost loop."""

    def __init__(self, size: int) -> None:
        self._size, self._is_stopped = size, False
        self._unfinished: list[None] = []  # a list, since threads can pop from one without a lock
        self._pool = ThreadPoolExecutor(size, initializer=setattr, initargs=(_worker, "crew", self))

    def start[Item, Result](
        self, function: Callable[[Item], Result], items: list[Item]
    ) -> deque[Future[Result]]:
        self._unfinished = [None] * len(items)
        futures = deque(self._pool.submit(function, item) for item in items)
        for future in futures:
            future.add_done_callback(lambda _: self._unfinished.pop())
        return futures

    def stop(self) -> None:
        self._is_stopped = True
        self._pool.shutdown(wait=False, cancel_futures=True)

    def run[Item, Result](self, function: Callable[[Item], Result], item: Item) -> Result:
        if self._is_stopped:
            raise CancelledError
        return function(item)

    def map_inside[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> list[Result]:
        """Work alone until a thread is idle, and then offer the remaining items."""
        waiting, results = deque(items), []
        while len(waiting) == 1 or (waiting and len(self._unfinished) >= self._size):
            results.append(self.run(function, waiting.popleft()))
        offers = {self._pool.submit(self.run, function, item): item for item in waiting}
        # Taking back whatever has not started means waiting only for work that is under way.
        own = {offer: self.run(function, item) for offer, item in offers.items() if offer.cancel()}
        return results + [own[offer] if offer in own else offer.result() for offer in offers]


@cache
def _keep_freed_memory() -> None:
    """Once glibc has freed a block this large, it reuses smaller ones in place of fresh pages."""
    bytes(30_000_000)


@cache
def _blas() -> ThreadpoolController:
    import numpy  # noqa: F401  its BLAS must be loaded to be found

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas() -> Iterator[None]:
    """BLAS on one thread, where its rounding does not depend on the machine's cores."""
    with _blas().limit(limits=1):
        yield
