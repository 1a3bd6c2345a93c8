"""The mathematics written out as plainly as possible. Nothing here calls psev."""

from collections import Counter

import numpy as np


def transition_matrix(size, edges):
    adjacency = np.zeros((size, size))
    for one, other in edges:
        if one != other:
            adjacency[one, other] = adjacency[other, one] = 1
    return adjacency / np.maximum(adjacency.sum(axis=0), 1)


def dense_psev(transition, restart, beta=0.1):
    """Weight on a node with no edges returns to the restart."""
    walk = transition + np.outer(restart, transition.sum(axis=0) == 0)
    return np.linalg.solve(np.eye(len(restart)) - (1 - beta) * walk, beta * restart)


def literal_restarts(patients, min_patients):
    """The paper's entry-point transition matrix, a patient at a time, then the privacy rule.

    `patients` are sets of nodes. Returns each entry point's restart and the weight left out of it,
    and the restart of everybody.
    """
    counts = Counter(node for patient in patients for node in patient)
    patients = [{node for node in patient if counts[node] >= min_patients} for patient in patients]
    weights, shared, everybody = {}, {}, Counter()
    for patient in patients:
        vector = {node: 1 / len(patient) for node in patient}
        everybody.update(vector)
        for node in patient:
            weights.setdefault(node, Counter()).update(vector)
            shared.setdefault(node, Counter()).update(patient)
    restarts, left_out = {}, {}
    for node, row in weights.items():
        kept = {other: weight for other, weight in row.items() if shared[node][other] >= min_patients}
        restarts[node] = normalised(kept)
        left_out[node] = 1 - sum(kept.values()) / row.total()
    return restarts, left_out, normalised(everybody)


def normalised(weights):
    total = sum(weights.values())
    return {node: weight / total for node, weight in weights.items()}


def as_vector(weights, keys):
    return np.array([weights.get(key, 0.0) for key in keys])


def z_scores(vectors):
    spread = vectors.std(axis=0)
    return np.where(spread > 1e-12, (vectors - vectors.mean(axis=0)) / np.maximum(spread, 1e-12), 0)
