"""Who is in a cohort: its attrition, and its ages and sexes."""

from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from psev.app.cohorts.selection import Selection
from psev.app.queries.results import Documented
from psev.app.storage.records import SEXES
from psev.app.storage.run import Run
from psev.core.arrays import Ints

_AGE_BANDS = (0, 18, 40, 65, 80)
_AGE_LABELS = (*(f"{low}-{high - 1}" for low, high in pairwise(_AGE_BANDS)), f"{_AGE_BANDS[-1]}+", "unknown")


@dataclass
class Tally(Documented):
    label: str
    patients: int | None
    """Null where it is small, or would give a small count away."""


@dataclass
class Described(Documented):
    definition: str
    """The criteria in words, with each name as it was understood."""
    patients: int
    attrition: list[Tally]
    """How many remain after each criterion of the outermost `all`."""
    age: list[Tally]
    """In whole years, at each person's latest record."""
    sex: list[Tally]

    def remarks(self) -> list[str]:
        is_hidden = any(each.patients is None for each in (*self.attrition, *self.age, *self.sex))
        return ["A hidden count is small, or would give a small one away."] * is_hidden

    def tables(self, name: str) -> list[list[dict[str, Any]]]:
        of = {f"{name}: step": self.attrition, "age": self.age, "sex": self.sex}
        return [
            [
                {title: row["label"], "patients": "hidden" if row["patients"] is None else row["patients"]}
                for row in map(asdict, rows)
            ]
            for title, rows in of.items()
            if rows
        ]


def describe(run: Run, selection: Selection) -> Described:
    records, least = run.records, run.min_patients
    remaining, steps = np.ones(records.people, bool), [Tally("everybody", records.people)]
    for part in selection.parts or (selection,):
        remaining &= part.members
        steps.append(Tally(part.text, int(np.count_nonzero(remaining))))
    patients = int(np.count_nonzero(remaining))
    _hide_small_steps(steps, least)
    age = records.age[remaining]
    band = np.where(np.isnan(age), len(_AGE_BANDS), np.searchsorted(_AGE_BANDS[1:], age, "right"))
    tables = (
        _table(labels, values, least) for labels, values in ((_AGE_LABELS, band), (SEXES, records.sex[remaining]))
    )
    return Described(selection.text, patients, steps, *tables)


def _hide_small_steps(steps: list[Tally], least: int) -> None:
    """Those that are a small count away from a shown one. The last is the cohort's size, which is always shown."""
    above, last = steps[0].patients or 0, steps[-1].patients or 0
    for step in steps[:-1]:
        count = step.patients or 0
        is_telling = 0 < above - count < least or 0 < count - last < least
        step.patients, above = (None, above) if is_telling else (count, count)


def _table(labels: tuple[str, ...], values: Ints, least: int) -> list[Tally]:
    """The smallest rows are hidden until what they hold together is not small either."""
    counts = np.bincount(values, minlength=len(labels)).tolist()
    if counts[labels.index("unknown")] == len(values):
        return []
    hidden, held = set(), 0
    for count, label in sorted(zip(counts, labels, strict=True)):
        if count and (count < least or 0 < held < least):
            hidden.add(label)
            held += count
    return [
        Tally(label, None if label in hidden else count) for label, count in zip(labels, counts, strict=True) if count
    ]
