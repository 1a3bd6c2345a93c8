"""Whether each result is low, normal or high, and by whose range."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from psev.app.models.markers.results import RangeSource, ReferenceRange
from psev.app.storage.records import SEXES
from psev.core import codebook
from psev.core.arrays import Bools, Ints
from psev.engine.markers.regression import HIGH, LOW, NORMAL
from psev.loaders.markers.ranges import Range

Results = Mapping[str, NDArray[Any]]  # columns of `latest_results`
_SOURCES = get_args(RangeSource)
_RECORD, _TABLE, _TYPICAL, _CONTROLS = range(len(_SOURCES))
_OUTCOMES = {codebook.LOW: LOW, codebook.NORMAL: NORMAL, codebook.HIGH: HIGH}
_TAIL = 0.025


def classify(
    results: Results, is_case: Bools, sex: Ints, own: Iterable[Range], fewest: int
) -> tuple[Ints, ReferenceRange]:
    """For the people who have one measurement. Nothing in the range is about fewer than `fewest` of them."""
    value, limits = results["result"], np.column_stack([results["low"], results["high"]])
    stated = np.select([results["outcome"] == name for name in _OUTCOMES], list(_OUTCOMES.values()), -1)
    is_judged = (stated >= 0) | ~np.isnan(limits).all(axis=1)
    source = np.select([results["is_typical"], is_judged], [_TYPICAL, _RECORD], _CONTROLS)
    # A range for one sex comes after the one for both, and so outranks it.
    for each in sorted(own, key=lambda each: each.sex):
        applies = (source != _RECORD) & (sex == SEXES.index(each.sex) if each.sex else True)
        source[applies], limits[applies] = _TABLE, np.array([each.low, each.high], float)
    limits[source == _CONTROLS] = np.quantile(value[~is_case], [_TAIL, 1 - _TAIL])
    classes = np.select([value < limits[:, 0], value > limits[:, 1]], [LOW, HIGH], NORMAL)
    # The record's flag outranks its range, and it knows that <3 is below 3.
    classes = np.where((stated >= 0) & (source != _TABLE), stated, classes)

    people = np.bincount(source)
    used = [each for each in np.argsort(-people, kind="stable") if people[each] >= min(fewest, people.max())]
    ranges, counts = np.unique(np.nan_to_num(limits[source == used[0]], nan=np.inf), axis=0, return_counts=True)
    # In a small group of controls, the ends of the central 95% are the results of one or two of them.
    is_shown = (np.count_nonzero(~is_case) * _TAIL if used[0] == _CONTROLS else counts.max()) >= fewest
    low, high = (float(f"{end:.4g}") if is_shown and np.isfinite(end) else None for end in ranges[counts.argmax()])
    common: Any = [name for name, each in _OUTCOMES.items() if np.count_nonzero(classes == each) >= fewest]
    return classes, ReferenceRange([_SOURCES[each] for each in used], low, high, common)
