"""Keep compiled kernels on disk, and load them quickly."""

import re
import zlib
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba


def keep_on_disk(compiled: Any) -> None:
    with suppress(RuntimeError):  # neither the package nor the home folder can hold a cache
        compiled.enable_caching()
        with suppress(AttributeError):
            compiled._cache.load_overload = partial(_load_without_compiler, compiled._cache)


def _load_without_compiler(kept: Any, *signature_and_context: Any) -> Any:
    """Numba imports its compiler before it loads a kernel, which adds 0.3 s to a command.

    No public setting avoids that. So pyproject.toml bounds numba's version, and if its private
    parts differ all the same, the usual way is taken.
    """
    try:
        numba.core.runtime.rtsys.initialize(signature_and_context[1])
        return kept._load_overload(*signature_and_context)
    except AttributeError, TypeError, OSError:
        return type(kept).load_overload(kept, *signature_and_context)


@cache
def inlined_checksum(module: str) -> str:
    """Of the compiler's options, and the files with parts of kernels that the imports lead to."""
    reached, waiting = {f"{__package__}.compiled"}, [module]
    while waiting:
        for name in re.findall(r"^from (fsrank\S+) import", _source(waiting.pop()), re.MULTILINE):
            if name not in reached and re.search("\n@(step|allocator|intrinsic)", _source(name)):
                reached.add(name)
                waiting.append(name)
    return f"_{zlib.crc32(''.join(map(_source, sorted(reached))).encode()):08x}"


@cache
def _source(module: str) -> str:
    file = Path(__file__).parents[2].joinpath(*module.split(".")).with_suffix(".py")
    return file.read_text(encoding="utf-8") if file.exists() else ""
