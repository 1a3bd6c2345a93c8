"""Where to draw each measurement."""

import numpy as np
from sklearn.manifold import smacof

from psev.core.arrays import Bools, Floats
from psev.engine.markers.genes import steps_between

_RIM = 0.8  # the radius that the joined measurements fill


def layout(edges: Bools) -> Floats:
    """(measurements, 2), from -1 to 1. Distances follow steps, and those with no edge stand in a ring outside."""
    is_joined = edges.any(axis=0) | edges.any(axis=1)
    places = np.zeros((len(edges), 2))
    places[~is_joined] = _ring(np.count_nonzero(~is_joined))
    if is_joined.any():
        steps = steps_between(edges[np.ix_(is_joined, is_joined)])
        steps = np.minimum(steps, steps[np.isfinite(steps)].max() + 1)
        found = smacof(steps, init=_ring(len(steps)), n_init=1, eps=1e-7)[0]
        found -= found.mean(axis=0)
        places[is_joined] = _RIM * found / np.hypot(*found.T).max()
    return places


def _ring(count: int | np.integer) -> Floats:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])
