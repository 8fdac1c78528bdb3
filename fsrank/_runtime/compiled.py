"""The one way in which fsrank compiles a function."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from fsrank._runtime.kernel_cache import inlined_checksum, keep_on_disk

# Sums may be reordered, which lets them vectorise. NaN and infinity keep their meaning.
_REORDER = {"reassoc", "contract", "nsz", "arcp"}
_jit = partial(numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first call, keep the result on disk, and release the GIL while running."""
    return _cached(function, fastmath=_REORDER)


def exact_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A `kernel` whose floating-point operations run exactly as written."""
    return _cached(function)


def step[Function: Callable[..., Any]](function: Function) -> Function:
    """A part of a kernel, inlined there. It may not allocate, and so counts no references."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, _jit(fastmath=_REORDER, **options)(function))


def allocator[Function: Callable[..., Any]](function: Function) -> Function:
    """A function for Python and for kernels alike, which unlike a `step` may make arrays."""
    return register_jitable(no_cfunc_wrapper=True)(function)


def _cached[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    # Numba notices a change only in a kernel's own file, so the name covers the files it inlines.
    function.__qualname__ += inlined_checksum(function.__module__)
    compiled: Any = _jit(**options)(function)
    keep_on_disk(compiled)
    return cast(Function, compiled)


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
