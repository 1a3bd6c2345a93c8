"""PSEVs, with what is needed to z-score and compare them. Queries use this, so it imports no kernel."""

from dataclasses import dataclass

import numpy as np

from psev.core.arrays import Floats
from psev.core.progress import Advance, ignore
from psev.engine.psev.scores import Standard
from psev.engine.threads import in_threads, spans

_TILE = 4096


@dataclass(frozen=True, eq=False)
class Vectors:
    values: Floats  # (entry points, nodes) each row sums to 1
    standard: Standard  # of each node across the PSEVs
    standard_without_patients: Standard  # of each node across the normalised basis


def mixing_weights(restart: Floats, basis_sums: Floats) -> Floats:
    """The weights whose product with the basis is a PSEV: the restart, scaled so that it sums to 1."""
    weights: Floats = restart / (restart * basis_sums).sum(axis=-1, keepdims=True)
    return weights


def similarities(vectors: Vectors, *, threads: int, advance: Advance = ignore) -> Floats:
    """The cosine between the z-scores of each pair of PSEVs. Raw values would compare their hubs."""

    def products(nodes: slice) -> tuple[Floats, int]:
        z = vectors.standard.z(vectors.values[:, nodes], nodes)
        return z @ z.T, z.shape[1]

    total = np.zeros((len(vectors.values),) * 2)
    for part, done in in_threads(products, spans(vectors.values.shape[1], _TILE), threads):
        total += part
        advance(done)
    length = np.sqrt(total.diagonal())
    length[length == 0] = 1
    cosine: Floats = np.clip(total / length / length[:, None], -1, 1)
    return cosine.astype(np.float32)
