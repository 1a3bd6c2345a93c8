"""A conditional logit: the weights under which each query's right answers are likeliest to be drawn from its genes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from psev.core.arrays import Bools, Floats

_WRONG_ANSWERS = 1500
_PENALTY = 10
# A query with more answers than this counts for less than their number, or one large study would set the weights.
_MANY_ANSWERS = 10


class Choice(NamedTuple):
    features: Floats  # (genes drawn, features), the right answers first
    right: int
    stands_for: Floats  # (genes drawn,) how many genes each represents

    @classmethod
    def drawn(cls, features: Floats, answers: Bools, barred: Bools, seed: Sequence[int]) -> "Choice":
        """`features` is (features, genes). All the right answers are kept, and a sample of the wrong ones."""
        right, wrong = np.flatnonzero(answers & ~barred), np.flatnonzero(~answers & ~barred)
        sample = np.random.default_rng(seed).choice(wrong, min(len(wrong), _WRONG_ANSWERS), replace=False)
        stands_for = np.append(np.ones(len(right)), np.full(len(sample), len(wrong) / max(len(sample), 1)))
        return cls(features[:, np.append(right, sample)].T, len(right), stands_for)


def fit_weights(choices: Sequence[Choice], evidence: int, others: int) -> Floats:
    """The first features are `evidence`, which may count for nothing but never against a gene."""
    from scipy.optimize import minimize  # Slow to import, and queries do without.

    choices = [each for each in choices if each.right]
    if not choices:
        return np.zeros(evidence + others, np.float32)
    rows = np.concatenate([each.features for each in choices], dtype=np.float64)
    stands_for = np.concatenate([each.stands_for for each in choices])
    sizes, right = np.array([(len(each.features), each.right) for each in choices]).T
    starts, say = sizes.cumsum() - sizes, 1 / np.sqrt(1 + right / _MANY_ANSWERS)
    chosen = say @ np.array([each.features[: each.right].sum(axis=0, dtype=np.float64) for each in choices])

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = rows @ weights
        highest = np.maximum.reduceat(scores, starts)
        odds = stands_for * np.exp(scores - highest.repeat(sizes))
        totals = np.add.reduceat(odds, starts)
        value = (say * right) @ (np.log(totals) + highest) - chosen @ weights + _PENALTY * weights @ weights / 2
        return value, (odds * (say * right / totals).repeat(sizes)) @ rows - chosen + _PENALTY * weights

    bounds = [(0.0, np.inf)] * evidence + [(-np.inf, np.inf)] * others
    best = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7)
    return np.asarray(best.x, np.float32)
