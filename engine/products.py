"""A sparse matrix times `LANES` dense columns: SciPy's result in half its time or less."""

from scipy.sparse import csr_array

from psev.core.arrays import Floats, Ints
from psev.engine.compiled import compiled
from psev.engine.lanes import load, store, zeros


def multiply(matrix: csr_array, strip: Floats, out: Floats) -> Floats:
    """`out[:] = matrix @ strip`, all in float32."""
    _multiply(matrix.indptr, matrix.indices, matrix.data, strip, out)
    return out


@compiled
def _multiply(starts: Ints, columns: Ints, weights: Floats, strip: Floats, out: Floats) -> None:
    for row in range(len(out)):
        total = zeros()
        for slot in range(starts[row], starts[row + 1]):
            total += load(strip, columns[slot]) * weights[slot]
        store(out, row, total)
