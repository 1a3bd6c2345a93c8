"""PSEVs as mixtures of the basis, with what is needed to z-score and compare them."""

from dataclasses import dataclass

import numpy as np

from psev.core.arrays import Floats
from psev.core.progress import Advance, ignore
from psev.engine.psev.scores import Standard
from psev.engine.threads import in_threads, spans

_TILE = 1024


@dataclass(frozen=True, eq=False)
class Vectors:
    values: Floats  # (entry points, nodes) each row sums to 1
    standard: Standard  # of each node across the PSEVs
    standard_without_patients: Standard  # of each node across the normalised basis


def mixing_weights(restart: Floats, basis_sums: Floats) -> Floats:
    """The weights whose product with the basis is a PSEV: the restart, scaled so that it sums to 1."""
    weights: Floats = restart / (restart * basis_sums).sum(axis=-1, keepdims=True)
    return weights


def mix(
    restarts: Floats,
    basis: Floats,
    basis_sums: Floats,
    *,
    threads: int,
    advance: Advance = ignore,
    out: Floats | None = None,
) -> Vectors:
    """`basis` and `out`, which takes the values, may be mapped files: only tiles of them are held."""
    # Queries use `mixing_weights`, and must start without these.
    from scipy.sparse import csr_array

    from psev.engine.psev.mixing import mix_strip
    from psev.engine.walk.kernels import LANES
    from psev.engine.walk.solver import aligned_zeros

    # Most pairs of entry points share too few patients to have a weight.
    weights = csr_array(mixing_weights(restarts, basis_sums).astype(np.float32))
    sums = basis_sums.astype(np.float32)[:, None]
    values = np.empty((len(restarts), basis.shape[1]), np.float32) if out is None else out

    def mix_tile(nodes: slice) -> tuple[Standard, Standard]:
        strip, mixed, standards = aligned_zeros(len(basis)), aligned_zeros(len(values)), []
        for first in range(nodes.start, nodes.stop, LANES):
            width = min(LANES, nodes.stop - first)
            strip[:, :width] = basis[:, first : first + width]
            mix_strip(weights.indptr, weights.indices, weights.data, strip, mixed)
            values[:, first : first + width] = mixed[:, :width]
            standards.append((Standard.of(mixed[:, :width]), Standard.of(strip[:, :width] / sums)))
        return _joined(standards)

    tiles = []
    for pair in in_threads(mix_tile, spans(basis.shape[1], _TILE), threads):
        tiles.append(pair)
        advance(len(pair[0].mean))
    return Vectors(values, *_joined(tiles))


def _joined(pairs: list[tuple[Standard, Standard]]) -> tuple[Standard, Standard]:
    with_patients, without = zip(*pairs, strict=True)
    return Standard.joined(with_patients), Standard.joined(without)


def similarities(vectors: Vectors, *, threads: int, advance: Advance = ignore) -> Floats:
    """The cosine between the z-scores of each pair of PSEVs. Raw values would compare their hubs."""

    def products(nodes: slice) -> tuple[Floats, int]:
        z = vectors.standard.z(vectors.values[:, nodes], nodes)
        return z @ z.T, z.shape[1]

    total = np.zeros((len(vectors.values),) * 2)
    for part, done in in_threads(products, spans(vectors.values.shape[1], 4 * _TILE), threads):
        total += part
        advance(done)
    length = np.sqrt(total.diagonal())
    length[length == 0] = 1
    cosine: Floats = np.clip(total / length / length[:, None], -1, 1)
    return cosine.astype(np.float32)
