"""Child processes that report to their parent, and never outlive it."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from fsrank._runtime.garbage import collect_seldom
from fsrank.errors import FsrankError
from fsrank.flows.messages import Notice

# Forking a process that has used numba, Polars or TensorFlow hangs.
_SPAWN = multiprocessing.get_context("spawn")
_sending = threading.Lock()
_parent: Connection | None = None


class ChildDied(FsrankError):
    def __init__(self, pid: int, exit_code: int) -> None:
        self.pid = pid
        self.ending = signal.Signals(-exit_code).name if exit_code < 0 else f"exit code {exit_code}"
        super().__init__(f"The process that ran the flows died ({self.ending}).")


@dataclass(frozen=True)
class Child:
    process: BaseProcess
    pipe: Any

    @property
    def pid(self) -> int:
        return self.process.pid or 0

    def relay(self, receive: Callable[[Any], None], patience: float | None = None) -> bool:
        """Pass on one report if it comes in time, and return whether the child is still at work."""
        try:
            if not self.pipe.poll(patience):
                return True
            message = self.pipe.recv()
        except EOFError, OSError:
            self.process.join()
            if self.process.exitcode:
                raise ChildDied(self.pid, self.process.exitcode) from None
            return False
        if isinstance(message, FsrankError):
            self.process.join(timeout=10)  # it still has logs to send
            raise message
        receive(message)
        return True


@contextmanager
def child(function: Callable[..., object], *arguments: Any) -> Iterator[Child]:
    """Run `function` in a new process, which is killed when the block ends."""
    ours, theirs = _SPAWN.Pipe(duplex=False)
    process = _SPAWN.Process(target=_run, args=(theirs, function, arguments))
    # The child inherits this, and so leaves Ctrl-C to us even while it starts.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        process.start()
    finally:
        signal.signal(signal.SIGINT, handler)
    theirs.close()
    try:
        yield Child(process, ours)
    finally:
        process.kill()
        process.join()
        ours.close()


def report(message: object) -> None:
    """Send a message to the parent, if this process is a `child`."""
    if _parent:
        with _sending:
            _parent.send(message)


class _ToParent(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        report(Notice(record.getMessage()))


def _run(parent: Connection, function: Callable[..., object], arguments: tuple[Any, ...]) -> None:
    global _parent
    _parent = parent
    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.getLogger("fsrank").addHandler(_ToParent(logging.WARNING))
    threading.Thread(target=_die_with_parent, daemon=True).start()
    try:
        function(*arguments)
    except (FsrankError, OSError) as error:
        report(FsrankError(str(error)))


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
