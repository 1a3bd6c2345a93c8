"""Who is in a study."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from psev.app.cohorts.selection import Selector
from psev.app.models.markers.latest import PartOfStudy
from psev.app.storage.patients import parts_of
from psev.app.storage.run import Run
from psev.core.arrays import Bools, Floats, Ints
from psev.core.errors import QueryError
from psev.core.privacy import shown_share
from psev.core.settings.markers import Design

MAX_GROUP = 20_000


@dataclass(frozen=True, eq=False)
class People:
    definitions: tuple[str, str]  # of cases and of controls
    numbers: Ints  # (people,) in the run's records
    is_case: Bools
    before: Floats  # the day of the diagnosis, or infinity
    fewest: int  # cases, and controls, that must have a measurement
    notes: list[str]

    def parts(self, run: Run) -> list[PartOfStudy]:
        folders, records, parts = {part.name: part for part in parts_of(run.snapshot)}, run.records, []
        for part, start, stop in zip(records.parts, records.offsets, records.offsets[1:], strict=False):
            own = np.flatnonzero((self.numbers >= start) & (self.numbers < stop))
            if len(own):
                ids = pa.array(part.ids()).take(self.numbers[own] - start)
                people = pa.table({"person": ids, "number": own, "before": self.before[own]})
                parts.append(PartOfStudy(folders[part.folder.name], people))
        return parts


def shown_part(part: int, whole: int, min_patients: int) -> str:
    """A count, unless it would give away a small part or a small remainder."""
    share = shown_share(part, whole, min_patients)
    return f"{part:,}" if share.endswith("%") else share


def choose_people(run: Run, design: Design) -> People:
    selector, fewest = Selector(run), max(design.min_measured, run.min_patients)
    cases, controls = selector.select(design.cases), selector.select(design.controls)
    selector.require_enough(cases.members, "The group of cases")
    selector.require_enough(controls.members, "The group of controls")
    if np.count_nonzero(controls.members & ~cases.members) < run.min_patients:
        raise QueryError("All or nearly all of the controls are also cases.", "Name people without the disease.")
    if both := int(np.count_nonzero(cases.members & controls.members)):
        shown = shown_part(both, int(cases.members.sum()), run.min_patients)
        selector.note(f"Cases who also meet the definition of controls, and count only as cases: {shown}.")
    chosen = []
    for name, members in (("cases", cases.members), ("controls", controls.members & ~cases.members)):
        people = np.flatnonzero(members)
        if len(people) < fewest:
            cause = f"There are {len(people)} {name}, and a measurement needs {fewest}."
            raise QueryError(" ".join([cause, *selector.notes]), "Widen the criteria, or lower `min_measured`.")
        if len(people) > MAX_GROUP:
            selector.note(f"{MAX_GROUP:,} of the {len(people):,} {name} were drawn at random.")
            people = np.random.default_rng([design.seed, 5]).choice(people, MAX_GROUP, replace=False)
        chosen.append(people)
    numbers = np.sort(np.concatenate(chosen))
    is_case, before = cases.members[numbers], np.full(len(numbers), np.inf)
    if design.before_diagnosis and cases.first_day is not None:
        before = np.nan_to_num(np.floor(cases.first_day[numbers]), nan=np.inf)
    undated = int(np.count_nonzero(is_case & np.isinf(before)))
    if undated == is_case.sum():
        why = "The cases have no date of diagnosis" if design.before_diagnosis else "`before_diagnosis` is off"
        selector.note(f"{why}, so their results may show its treatment.")
    elif undated:
        shown = shown_part(undated, int(is_case.sum()), run.min_patients)
        selector.note(f"Cases with no date of diagnosis, whose results all count: {shown}.")
    return People((cases.text, controls.text), numbers, is_case, before, fewest, selector.notes)
