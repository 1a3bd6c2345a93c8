"""Rows of `LANES` numbers that kernels treat as single values, so that they stay in the processor's vector registers.

numba's own loops write each partial sum back to memory, which takes up to twice as long. Inside a kernel:

    total = zeros()
    for row in rows:
        total += load(table, row) * weights[row]
    store(sums, 0, total)

Lanes never mix, and no operation is reordered or fused, so the results are those of plain loops. numba's cache
watches only a kernel's own file: after a change here, delete the `.nbi` files under engine/.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_jitable, register_model, type_callable

from psev.core.arrays import Floats, Ints

LANES = 64
_CACHE_LINE = 64


def aligned_zeros(rows: int) -> Floats:
    """(rows, LANES). Rows that straddle cache lines cost a fifth line on every read."""
    spare = np.zeros(rows * LANES + _CACHE_LINE, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[start : start + rows * LANES].reshape(rows, LANES)


def strip_of(table: Floats, columns: slice) -> Floats:
    """Up to `LANES` columns, padded with zeros: small enough to stay in the cache while it is read many times."""
    strip = aligned_zeros(len(table))
    strip[:, : columns.stop - columns.start] = table[:, columns]
    return strip


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        super().__init__(f"lanes({dtype})")
        self.dtype = dtype


@register_model(_Lanes)
class _Vector(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), LANES))


@intrinsic  # type: ignore[untyped-decorator]
def zeros(typing: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return context.get_constant_null(signature.return_type)

    return _Lanes(types.float32)(), emit


@intrinsic  # type: ignore[untyped-decorator]
def load(typing: Any, table: Any, row: Any) -> Any:
    """`table[row]`, of a contiguous (rows, LANES) array."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.load(_address(context, builder, table, *given), align=4)

    return _Lanes(table.dtype)(table, types.intp), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(typing: Any, table: Any, row: Any, lanes: Any) -> Any:
    """`table[row] = lanes`"""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        builder.store(given[2], _address(context, builder, table, *given[:2]), align=4)

    return types.void(table, types.intp, _Lanes(table.dtype)), emit


@intrinsic  # type: ignore[untyped-decorator]
def as_type(typing: Any, lanes: Any, number: Any) -> Any:
    """From `np.float32` to `np.float64`, or back."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        convert = builder.fpext if number.dtype == types.float64 else builder.fptrunc
        return convert(given[0], context.get_value_type(signature.return_type))

    return _Lanes(number.dtype)(lanes, number), emit


@intrinsic  # type: ignore[untyped-decorator]
def absolute(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        (row,) = given
        return builder.select(builder.fcmp_ordered("<", row, row.type(None)), builder.fneg(row), row)

    return lanes(lanes), emit


@register_jitable(inline="always")  # type: ignore[untyped-decorator]
def sum_of_rows(table: Floats, rows: Ints, start: int, stop: int) -> Any:
    """`table[rows[start:stop]].sum(axis=0)`"""
    total = zeros()
    for slot in range(start, stop):
        total += load(table, rows[np.uintp(slot)])  # Unsigned, which spares a test for a negative index.
    return total


def _address(context: Any, builder: Any, table: Any, array: Any, row: Any) -> Any:
    if table.layout != "C":
        raise TypeError("Lanes are rows of a contiguous array.")
    rows = context.get_value_type(_Lanes(table.dtype)).as_pointer()
    return builder.gep(builder.bitcast(context.make_array(table)(context, builder, array).data, rows), [row])


def _define(operation: Callable[..., Any], instruction: str) -> None:
    """Between two rows of one type, or between a row and a number, which is converted to that type."""

    @type_callable(operation)  # type: ignore[untyped-decorator]
    def result_type(typing: Any) -> Any:
        return lambda one, other: (
            one if isinstance(one, _Lanes) and other in {one, *types.real_domain, types.intp} else None
        )

    @lower_builtin(operation, _Lanes, _Lanes)  # type: ignore[untyped-decorator]
    @lower_builtin(operation, _Lanes, types.Number)  # type: ignore[untyped-decorator]
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        one, other = given
        if not isinstance(signature.args[1], _Lanes):
            number, index = context.cast(builder, other, signature.args[1], signature.args[0].dtype), ir.IntType(32)
            first = builder.insert_element(one.type(None), number, index(0))
            other = builder.shuffle_vector(first, first, ir.VectorType(index, LANES)(None))
        return getattr(builder, instruction)(one, other)


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
