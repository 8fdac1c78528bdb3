"""The one way in which fsrank compiles a function."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them vectorise. NaN and infinity keep their meaning.
_REORDER = {"reassoc", "contract", "nsz", "arcp"}
_jit = partial(numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True)


def _compile(function: Function, **options: Any) -> Function:
    try:
        return cast(Function, _jit(cache=True, **options)(function))
    except RuntimeError:  # neither the package nor the home folder can hold a cache
        return cast(Function, _jit(**options)(function))


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and release the GIL while running."""
    return _compile(function, fastmath=_REORDER)


def exact_kernel(function: Function) -> Function:
    """A `kernel` whose floating-point operations run exactly as written."""
    return _compile(function)


def step(function: Function) -> Function:
    """A part of a kernel, inlined there. It may not allocate, and so counts no references."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, _jit(fastmath=_REORDER, **options)(function))
