"""Files that appear whole and on disk, or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path, *, read_only: bool = False) -> Iterator[Path]:
    """Yield a hidden path to write to, which then takes the place of `target`."""
    partial = target.with_name(f".{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        yield partial
        _flush(partial, os.O_RDWR)
        if read_only and os.name == "posix":  # Windows cannot replace a read-only file
            partial.chmod(partial.stat().st_mode & 0o444)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    if os.name == "posix":
        _flush(target.parent, os.O_RDONLY)


def copy(source: Path, target: Path, *, read_only: bool = False) -> None:
    with replacing(target, read_only=read_only) as partial:
        shutil.copyfile(source, partial)


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
