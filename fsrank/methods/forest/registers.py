"""Vectors that fill exactly one of this processor's registers.

A sorting network keeps eight rows in registers, and wider rows would spill to memory. The lanes
of a forest never mix, so its trees are the same at any width.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import config, types

from fsrank._runtime.lanes import VectorType, intrinsic


def _register_bytes() -> int:
    features = config.CPU_FEATURES  # type: ignore[attr-defined]
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return 64 if "+avx512bw" in features else 32


REGISTER_BYTES = _register_bytes()
WORDS = REGISTER_BYTES // 4
"""The lanes of 32 bits in a register."""


def _register_of(dtype: Any) -> VectorType:
    return VectorType(dtype, 8 * REGISTER_BYTES // dtype.bitwidth)


def _address(context: Any, builder: Any, signature: Any, values: Any, vector: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    offset = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(array.data, [offset]), vector.as_pointer())


def row_address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    """For an intrinsic: a pointer to a row of an array that is one register wide."""
    vector = context.get_value_type(_register_of(array_type.dtype))
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


def _loading(vector_for: Callable[[Any], VectorType]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wanted = context.get_value_type(signature.return_type)
        stored = ir.VectorType(context.get_value_type(signature.args[0].dtype), wanted.count)
        address = _address(context, builder, signature, values, stored)
        loaded = builder.load(address, align=1, typ=stored)
        return loaded if stored == wanted else builder.zext(loaded, wanted)

    return intrinsic(lambda _typing, array, offset: (vector_for(array.dtype)(array, offset), emit))


# Each reads a C-ordered array from a flat offset on: as it is, or widened to 32 bits.
load_register = _loading(_register_of)
load_words = _loading(lambda _dtype: _register_of(types.uint32))


@intrinsic
def store_register(_typing: Any, array: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, values[2].type)
        builder.store(values[2], address, align=1)
        return context.get_dummy_value()

    return (types.none(array, offset, vector), emit) if vector.dtype == array.dtype else None


@intrinsic
def lanes_of(_typing: Any, array: Any) -> Any:
    """How many of an array's elements fill a register, as a constant."""
    lanes = _register_of(array.dtype).lanes
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, lanes)


@intrinsic
def zeros(_typing: Any) -> Any:
    """A register of single-precision zeros."""
    vector = _register_of(types.float32)
    return vector(), lambda context, *_: context.get_value_type(vector)(None)


@intrinsic
def as_bits(_typing: Any, mask: Any) -> Any:
    """An integer with a bit for each lane that is true."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(mask.lanes)), ir.IntType(64))

    return types.int64(mask), emit


@intrinsic
def count_bits(_typing: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, values: builder.ctpop(*values)
