"""Places in a plane that keep neighbours together.

This is exact t-SNE on a few landmarks, in NumPy alone. A server answers with it in a fraction of the time that
scikit-learn's takes.
"""

import numpy as np

from psev.core.arrays import Floats

LANDMARKS = 800
_PERPLEXITY = 15
_STEPS, _EXAGGERATED_STEPS, _EXAGGERATION = 250, 60, 8
_ANCHORS = 3


def lay_out(similarity: Floats) -> Floats:
    """(items, 2) within -1 and 1, from each item's similarity to the landmarks, which are the first items."""
    count = similarity.shape[1]
    landmarks = _t_sne(np.array(similarity[:count], np.float32))
    # Any other item lies among its nearest landmarks, and mostly by the first, as they may be far apart.
    anchors = np.argpartition(-similarity[count:], range(min(_ANCHORS, count)), axis=1)[:, :_ANCHORS]
    weights = np.maximum(1 - np.take_along_axis(similarity[count:], anchors, axis=1), 1e-3) ** -2.0
    weights /= (
        1 + np.square(landmarks[anchors] - landmarks[anchors[:, :1]]).sum(axis=2) / landmarks.var().clip(1e-9) * 10
    )
    placed = np.einsum("ia,iax->ix", weights / weights.sum(axis=1, keepdims=True), landmarks[anchors])
    places = np.concatenate([landmarks, placed])
    return np.asarray(places / max(np.abs(places).max(), 1e-9))


def _t_sne(similarity: Floats) -> Floats:
    count = len(similarity)
    if count < 2:
        return np.zeros((count, 2), np.float32)
    affinity = _affinities(similarity)
    # The two main axes are a start that needs no seed, and that keeps the far parts in order.
    centred = similarity - similarity.mean(axis=0)
    places = np.linalg.eigh(centred @ centred.T)[1][:, -2:] * np.float32(0.01)
    speed, rate = np.zeros_like(places), count / _EXAGGERATION
    for step in range(_STEPS):
        is_early, squares = step < _EXAGGERATED_STEPS, np.square(places).sum(axis=1)
        near = places @ (-2 * places.T)
        near += squares + 1
        near += squares[:, None]
        np.reciprocal(near, out=near)
        pull = near * (-1 / (near.sum() - count) / (_EXAGGERATION if is_early else 1))
        pull += affinity
        pull *= near
        speed = (0.5 if is_early else 0.8) * speed + rate * (_EXAGGERATION if is_early else 4) * (
            pull @ places - pull.sum(axis=1)[:, None] * places
        )
        places += speed
    return np.asarray(places - places.mean(axis=0))


def _affinities(similarity: Floats) -> Floats:
    """Symmetric, with sum one. Each row's sharpness is bisected until it has the wanted number of neighbours."""
    count = len(similarity)
    np.fill_diagonal(similarity, -np.inf)
    gaps = similarity - similarity.max(axis=1, keepdims=True)
    np.fill_diagonal(similarity, 1)
    np.fill_diagonal(gaps, -1e4)
    wanted, power = np.log(min(_PERPLEXITY, max(count / 4, 1.5))), np.full((count, 1), 4, np.float32)
    for halving in range(12):
        exponents = np.maximum(gaps * 2**power, -30)
        weights = np.exp(exponents)
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) - (weights * exponents).sum(axis=1, keepdims=True) / total
        power += np.sign(entropy - wanted) * 4 / 2**halving
    weights /= total * 2 * count
    return np.asarray(weights + weights.T)
