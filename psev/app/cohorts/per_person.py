"""From events to one value for each of all `people`."""

import numpy as np

from psev.app.storage.records import Events
from psev.core.arrays import Bools, Floats


def having(events: Events, people: int) -> Bools:
    has = np.zeros(people, bool)
    has[events.person] = True
    return has


def first_days(events: Events, people: int) -> Floats:
    return _reduced(np.fmin, events, events.day, people)


def at_end(events: Events, pick: str, people: int) -> Events:
    """Each person's latest or first results, if so asked. Undated ones count only for a person who has no other."""
    if pick not in ("latest", "first"):
        return events
    end = _reduced(np.fmax if pick == "latest" else np.fmin, events, events.day, people)[events.person]
    return events.where((events.day == end) | np.isnan(end))


def picked(events: Events, pick: str, people: int) -> Floats:
    """After `at_end`. Results of the same moment are averaged, so that the order of rows does not matter."""
    if pick == "max":
        return _reduced(np.fmax, events, events.value, people)
    lowest = _reduced(np.fmin, events, events.value, people)
    if pick == "min":
        return lowest
    # From the lowest, so that the mean of equal values is that value exactly.
    above = np.bincount(events.person, events.value - lowest[events.person], people)
    mean: Floats = lowest + above / np.maximum(np.bincount(events.person, minlength=people), 1)
    return mean


def _reduced(choose: np.ufunc, events: Events, column: Floats, people: int) -> Floats:
    chosen = np.full(people, np.nan)
    choose.at(chosen, events.person, column)
    return chosen
