"""Vectors of 32 lanes for kernels, with the usual operators. A scalar operand fills every lane.

They are LLVM's portable vectors: one register on a processor with wide ones, several or plain
scalar code elsewhere. Kernels use them because their loops are too short for the compiler's own
vectorising to pay. Nothing here checks bounds, so arrays are `padded` to whole vectors.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

from fsrank._runtime.compiled import allocator

LANES = 32
BYTES = 8 * LANES
"""As many bytes as repay the summing of their lanes."""
_CACHE_LINE = 64
_FAST = ("contract", "nnan", "nsz")

Vector = Any
"""A `VectorType` value. It exists only inside kernels."""


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A function that kernels can call, without the definition's first argument."""
    return extending.intrinsic(definition)


@allocator
def padded(length: int) -> int:
    """The next multiple of the lane count."""
    return -(-length // LANES) * LANES


@allocator
def aligned_zeros(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line: a vector that straddles two costs twice as much."""
    raw = np.zeros(size + _CACHE_LINE, dtype)
    start = (_CACHE_LINE - np.int64(raw.ctypes.data) % _CACHE_LINE) // raw.itemsize
    return raw[start : start + size]


class VectorType(types.Type):
    def __init__(self, dtype: types.Type, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def _spread(context: Any, builder: Any, value: Any, given: Any, vector: VectorType) -> Any:
    if isinstance(given, VectorType):
        return value
    blank = ir.Constant(context.get_value_type(vector), ir.Undefined)
    scalar = context.cast(builder, value, given, vector.dtype)
    first = builder.insert_element(blank, scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(ir.IntType(32), vector.lanes)(None))


def _common_type(*operands: Any) -> VectorType | None:
    vectors = {each for each in operands if isinstance(each, VectorType)}
    return vectors.pop() if len(vectors) == 1 else None


def _define(functions: list[Any], emit: Callable[..., Any], gives_mask: bool = False) -> None:
    """Let two-operand `functions` work lane by lane, as `emit(builder, dtype, left, right)`."""

    def typer(left: Any, right: Any) -> VectorType | None:
        vector = _common_type(left, right)
        return VectorType(types.boolean, vector.lanes) if vector and gives_mask else vector

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _common_type(*signature.args)
        assert vector is not None
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, vector.dtype, *(_spread(context, builder, *p, vector) for p in pairs))

    for function in functions:
        type_callable(function)(lambda _context: typer)
        for operands in ((VectorType,) * 2, (VectorType, types.Number), (types.Number, VectorType)):
            lower_builtin(function, *operands)(lower)


def _arithmetic(on_integers: str, on_floats: str) -> Callable[..., Any]:
    def emit(builder: Any, dtype: Any, left: Any, right: Any) -> Any:
        if isinstance(dtype, types.Float):
            return getattr(builder, on_floats)(left, right, flags=_FAST)
        return getattr(builder, on_integers)(left, right)

    return emit


def _comparison(symbol: str) -> Callable[..., Any]:
    def emit(builder: Any, dtype: Any, left: Any, right: Any) -> Any:
        if isinstance(dtype, types.Float):
            return builder.fcmp_ordered(symbol, left, right, flags=_FAST)
        return (builder.icmp_signed if dtype.signed else builder.icmp_unsigned)(symbol, left, right)

    return emit


def _extreme(symbol: str) -> Callable[..., Any]:
    return lambda builder, dtype, left, right: builder.select(
        _comparison(symbol)(builder, dtype, left, right), left, right
    )


def minimum(left: Vector, right: Vector) -> Vector:
    """The lesser value in each lane."""


def maximum(left: Vector, right: Vector) -> Vector:
    """The greater value in each lane."""


_define([operator.add, operator.iadd], _arithmetic("add", "fadd"))
_define([operator.sub, operator.isub], _arithmetic("sub", "fsub"))
_define([operator.mul, operator.imul], _arithmetic("mul", "fmul"))
_define([operator.truediv], _arithmetic("sdiv", "fdiv"))
_define([operator.and_], _arithmetic("and_", "and_"))
_define([operator.or_], _arithmetic("or_", "or_"))
_define([operator.lt], _comparison("<"), gives_mask=True)
_define([operator.gt], _comparison(">"), gives_mask=True)
_define([operator.eq], _comparison("=="), gives_mask=True)
_define([minimum], _extreme("<"))
_define([maximum], _extreme(">"))


def _element(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array_type, index_type = signature.args[:2]
    is_tuple = isinstance(index_type, types.BaseTuple)
    parts = cgutils.unpack_tuple(builder, values[1]) if is_tuple else [values[1]]
    kinds = index_type if is_tuple else [index_type]
    index = [context.cast(builder, *each, types.intp) for each in zip(parts, kinds, strict=True)]
    array = context.make_array(array_type)(context, builder, values[0])
    return cgutils.get_item_pointer(context, builder, array_type, array, index)


def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.gep(array.data, [builder.mul(row, row.type(LANES))])


def _access(locate: Callable[..., Any], lanes: int) -> tuple[Any, Any]:
    """A load and a store for C-ordered arrays, at the element that `locate` finds."""

    def address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(VectorType(signature.args[0].dtype, lanes))
        return builder.bitcast(locate(context, builder, signature, values), vector.as_pointer())

    def emit_load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(address(context, builder, signature, values), align=1, typ=vector)

    def emit_store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array, _, given = signature.args
        value = _spread(context, builder, values[2], given, VectorType(array.dtype, lanes))
        builder.store(value, address(context, builder, signature, values), align=1)
        return context.get_dummy_value()

    def load(_typing: Any, array: Any, index: Any) -> Any:
        vector = VectorType(array.dtype, lanes)
        return (vector(array, index), emit_load) if array.layout == "C" else None

    def store(_typing: Any, array: Any, index: Any, vector: Any) -> Any:
        fits = array.layout == "C" and _common_type(vector, VectorType(array.dtype, lanes))
        return (types.none(array, index, vector), emit_store) if fits else None

    return intrinsic(load), intrinsic(store)


# load(array, index) and store(array, index, vector) reach the elements from `index` on.
load, store = _access(_element, LANES)
# The same for an array that is one vector wide, whose rows are found without multiplying.
load_row, store_row = _access(_row, LANES)
load_bytes, _ = _access(_element, BYTES)


@intrinsic
def filled(_typing: Any, scalar: Any) -> Any:
    """A vector with a scalar in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _spread(context, builder, values[0], scalar, signature.return_type)

    return VectorType(scalar, LANES)(scalar), emit


@intrinsic
def keep_loops_rolled(_typing: Any) -> Any:
    """For the calling function. Unrolling a loop of vectors gains nothing, and compiles slowly."""

    def emit(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        builder.function.attributes.add("optsize")
        return context.get_dummy_value()

    return types.none(), emit


@intrinsic
def where(_typing: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """As `numpy.where`. Between two scalars, it gives a vector of the first one's type."""
    vector = _common_type(chosen, otherwise) or VectorType(chosen, mask.lanes)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        pairs = zip(values[1:], (chosen, otherwise), strict=True)
        return builder.select(values[0], *(_spread(context, builder, *p, vector) for p in pairs))

    return vector(mask, chosen, otherwise), emit


@intrinsic
def to_float32(_typing: Any, unsigned: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.uitofp(values[0], context.get_value_type(signature.return_type))

    return VectorType(types.float32, unsigned.lanes)(unsigned), emit


@intrinsic
def magnitude(_typing: Any, vector: Any) -> Any:
    """The absolute values of floats."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        signature = ir.FunctionType(values[0].type, [values[0].type])
        name = f"llvm.fabs.v{vector.lanes}f{vector.dtype.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)

    return vector(vector), emit


@intrinsic
def lane(_typing: Any, vector: Any, index: Any) -> Any:
    """The value in one lane."""
    return vector.dtype(vector, index), lambda _c, builder, _s, values: builder.extract_element(
        *values
    )


@intrinsic
def first_lane(_typing: Any, mask: Any) -> Any:
    """The number of the first lane that is true."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        bits = builder.bitcast(values[0], ir.IntType(mask.lanes))
        return builder.zext(builder.cttz(bits, ir.IntType(1)(0)), ir.IntType(64))

    return types.int64(mask), emit


@intrinsic
def byte_distance(_typing: Any, left: Any, right: Any) -> Any:
    """The sum of absolute differences of unsigned bytes, for which processors have instructions."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        wide = ir.VectorType(ir.IntType(32), left.lanes)
        difference = builder.sub(*(builder.zext(value, wide) for value in values))
        is_negative = builder.icmp_signed("<", difference, wide(None))
        distances = builder.select(is_negative, builder.sub(wide(None), difference), difference)
        signature = ir.FunctionType(wide.element, [wide])
        name = f"llvm.vector.reduce.add.v{left.lanes}i32"
        add = cgutils.get_or_insert_function(builder.module, signature, name)
        return builder.call(add, [distances])

    return types.int32(left, right), emit


def _reduction(combine: Callable[..., Any]) -> Any:
    """Fold the lanes in halves. The order is fixed, so every processor rounds alike."""

    def emit(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector, width = values[0], signature.args[0].lanes
        while width > 1:
            width //= 2
            indices = ir.VectorType(ir.IntType(32), width)
            halves = [
                builder.shuffle_vector(vector, vector, indices(list(range(start, start + width))))
                for start in (0, width)
            ]
            vector = combine(builder, signature.return_type, *halves)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return intrinsic(lambda _typing, vector: (vector.dtype(vector), emit))


total = _reduction(_arithmetic("add", "fadd"))
largest = _reduction(_extreme(">"))
