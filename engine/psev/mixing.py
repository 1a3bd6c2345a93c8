"""The inner loop of mixing: a sparse matrix times a strip of the basis, `LANES` nodes wide, that fits in the cache."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from psev.core.arrays import Floats, Ints
from psev.engine.compiled import compiled
from psev.engine.walk.kernels import LANES


@intrinsic  # type: ignore[untyped-decorator]
def _weighted_sum(typing_context: Any, total: Any, strip: Any, rows: Any, weights: Any, start: Any, stop: Any) -> Any:
    """`total[:] = weights[start:stop] @ strip[rows[start:stop]]`, with the running sum held in vector registers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        total, strip, rows, weights = (
            context.make_array(type)(context, builder, value).data
            for type, value in zip(signature.args[:4], arguments, strict=False)
        )
        vector, index = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
        total, strip = (builder.bitcast(pointer, vector.as_pointer()) for pointer in (total, strip))
        running = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, arguments[5], start=arguments[4]) as loop:
            row, weight = (builder.load(builder.gep(each, [loop.index])) for each in (rows, weights))
            in_one_lane = builder.insert_element(vector(None), weight, index(0))
            in_each_lane = builder.shuffle_vector(in_one_lane, in_one_lane, ir.VectorType(index, LANES)(None))
            weighted = builder.fmul(in_each_lane, builder.load(builder.gep(strip, [row]), align=4))
            builder.store(builder.fadd(builder.load(running), weighted), running)
        builder.store(builder.load(running), total, align=4)

    return types.void(total, strip, rows, weights, types.intp, types.intp), emit


@compiled
def mix_strip(starts: Ints, sources: Ints, weights: Floats, strip: Floats, mixed: Floats) -> None:
    """`mixed[:] = csr_array((weights, sources, starts)) @ strip`."""
    for row in range(len(mixed)):
        _weighted_sum(mixed[row], strip, sources, weights, starts[row], starts[row + 1])
