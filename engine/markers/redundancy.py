"""Measurements that repeat another, or are computed from others. Their edges would be arithmetic, and the strongest."""

from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from psev.core.arrays import Bools, Floats

_DUPLICATE, _COMPUTED = 0.95, 0.98  # the share of the variance that one other explains, or several
_MOST_INPUTS = 4
_PEOPLE_PER_INPUT = 15
_MOST_PEOPLE = 10_000
_TAIL = 0.005


class Formula(NamedTuple):
    inputs: list[int]
    explained: float


def redundant(values: Floats) -> dict[int, list[int]]:
    """The columns of (people, measurements) to leave out, each with those that it follows from.

    One of each formula goes: of two duplicates the rarer, and of several the one that the others explain best.
    """
    values = values[:: -(-len(values) // _MOST_PEOPLE)]
    low, high = np.nanquantile(values, [_TAIL, 1 - _TAIL], axis=0)
    values = np.where((values >= low) & (values <= high), values, np.nan)
    # Products and ratios are sums of logarithms.
    scales = [_Scale(values), _Scale(np.log(np.where(values > 0, values, np.nan)))]
    people, is_left = np.isfinite(values).sum(axis=0), np.ones(values.shape[1], bool)

    def search(target: int) -> Formula | None:
        found = filter(None, (scale.formula(target, is_left) for scale in scales))
        return min(found, key=lambda each: (len(each.inputs), -each.explained), default=None)

    def priority(target: int) -> tuple[float, ...]:
        inputs, explained = formulas[target]
        return (1, people[target], -target) if len(inputs) == 1 else (2, -explained, -target)

    formulas = {target: found for target in range(len(people)) if (found := search(target))}
    dropped = {}
    while formulas:
        target = min(formulas, key=priority)
        dropped[target], is_left[target] = sorted(formulas.pop(target).inputs), False
        for other in [each for each, formula in formulas.items() if target in formula.inputs]:
            del formulas[other]
            if found := search(other):
                formulas[other] = found
    return dropped


class _Scale:
    def __init__(self, values: Floats) -> None:
        self._known = np.isfinite(values)
        filled, known = np.nan_to_num(values), self._known.astype(float)
        self._values = (filled - filled.sum(axis=0) / np.maximum(known.sum(axis=0), 1)) * known
        # Each pair's correlation among the people who have both.
        pairs = known.T @ known
        means = self._values.T @ known / np.maximum(pairs, 1)
        squares = np.maximum((self._values**2).T @ known - pairs * means**2, 1e-12)
        products = self._values.T @ self._values - pairs * means * means.T
        self._correlation = np.where(pairs >= _PEOPLE_PER_INPUT, products / np.sqrt(squares * squares.T), 0)

    def formula(self, target: int, is_left: Bools) -> Formula | None:
        """Inputs are added by partial correlation, and each set is checked on the people who have all of it."""
        partial, is_free, inputs = self._correlation, is_left.copy(), []
        is_free[target] = False
        for _ in range(_MOST_INPUTS):
            gain = is_free * partial[target] ** 2 / np.maximum(partial.diagonal(), 1e-3)
            if not gain.any():
                break
            inputs.append(best := int(gain.argmax()))
            is_free[best] = False
            partial = partial - np.outer(partial[best], partial[best]) / max(partial[best, best], 1e-3)
            if partial[target, target] < 0.2 and self._explained(target, inputs) >= _enough(inputs):
                # An early input may have stood in for later ones.
                for each in list(inputs):
                    if (rest := [other for other in inputs if other != each]) and (
                        self._explained(target, rest) >= _enough(rest)
                    ):
                        inputs = rest
                return Formula(inputs, self._explained(target, inputs))
        return None

    def _explained(self, target: int, inputs: list[int]) -> float:
        columns = [target, *inputs]
        rows = self._values[:, columns][self._known[:, columns].all(axis=1)]
        if len(rows) < _PEOPLE_PER_INPUT * len(inputs):
            return 0
        rows = rows - rows.mean(axis=0)
        both = np.stack([rows[:, 0], rows[:, 1:] @ np.linalg.lstsq(rows[:, 1:], rows[:, 0])[0]])
        if not np.ptp(both, axis=1).all():
            return 0
        # Also by rank: a few very ill people can make two enzymes look like one.
        return float(min(np.min(np.corrcoef(each) ** 2) for each in (both, rankdata(both, axis=1))))


def _enough(inputs: list[int]) -> float:
    return _DUPLICATE if len(inputs) == 1 else _COMPUTED
