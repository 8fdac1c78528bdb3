"""The one way in which fsrank compiles a function."""

import logging
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them vectorise. NaN and infinity keep their meaning.
_REORDER = {"reassoc", "contract", "nsz", "arcp"}
_jit = partial(numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True)


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and release the GIL while running."""
    return _cached(function, fastmath=_REORDER)


def exact_kernel(function: Function) -> Function:
    """A `kernel` whose floating-point operations run exactly as written."""
    return _cached(function)


def step(function: Function) -> Function:
    """A part of a kernel, inlined there. It may not allocate, and so counts no references."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, _jit(fastmath=_REORDER, **options)(function))


def allocator(function: Function) -> Function:
    """Sizes or makes arrays, for Python or a kernel. In a kernel, that holds up no other thread."""
    return register_jitable(no_cfunc_wrapper=True)(function)


def _cached(function: Function, **options: Any) -> Function:
    # Numba notices a change only in a kernel's own file, so the name covers the files it inlines.
    function.__qualname__ += _inlined_checksum(function.__module__)
    compiled: Any = _jit(**options)(function)
    with suppress(RuntimeError):  # neither the package nor the home folder can hold a cache
        compiled.enable_caching()
        with suppress(AttributeError):
            compiled._cache.load_overload = partial(_load_without_compiler, compiled._cache)
    return cast(Function, compiled)


def _load_without_compiler(kept: Any, *signature_and_context: Any) -> Any:
    """Numba imports its compiler before it loads a kernel, which triples the wait.

    No public setting avoids that. So pyproject.toml bounds numba's version, and if its private
    parts differ all the same, the usual way is taken.
    """
    try:
        numba.core.runtime.rtsys.initialize(signature_and_context[1])
        return kept._load_overload(*signature_and_context)
    except (AttributeError, TypeError, OSError):
        return type(kept).load_overload(kept, *signature_and_context)


@cache
def _inlined_checksum(module: str) -> str:
    """Of this file, and of those with parts of kernels that the module's imports lead to."""
    reached, waiting = {__name__}, [module]
    while waiting:
        for name in re.findall(r"^from (fsrank\S+) import", _source(waiting.pop()), re.MULTILINE):
            if name not in reached and re.search("\n@(step|allocator)", _source(name)):
                reached.add(name)
                waiting.append(name)
    return f"_{zlib.crc32(''.join(map(_source, sorted(reached))).encode()):08x}"


@cache
def _source(module: str) -> str:
    file = Path(__file__).parents[2].joinpath(*module.split(".")).with_suffix(".py")
    return file.read_text(encoding="utf-8") if file.exists() else ""


class _Announcer(event.Listener):
    has_compiled = False

    def on_start(self, started: event.Event) -> None:
        is_ours = started.data["dispatcher"].py_func.__module__.startswith("fsrank.")
        if is_ours and not self.has_compiled:
            self.has_compiled = True
            logging.getLogger("fsrank").warning(
                "Compiling the kernels that this needs. They are kept for later runs, and this "
                "takes up to half a minute."
            )

    def on_end(self, _ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())


@kernel
def _sentinel() -> None:
    pass


def is_first_run() -> bool:
    """Whether compiled kernels can be kept, and this is the first time that anyone asks."""
    sentinel: Any = _sentinel
    was_asked = bool(sentinel.signatures)
    sentinel()
    return not was_asked and bool(sentinel.stats.cache_path and sentinel.stats.cache_misses)
