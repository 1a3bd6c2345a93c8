"""A run's private index of the records: events as arrays, sorted by kind, so that a criterion reads only its own."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from psev.app.storage import files
from psev.core.arrays import Bools, Floats, Ints
from psev.core.codes import OMOP, system_of

FOLDER = Path("private", "records")
SEXES = ("unknown", "female", "male", "other")
Finding = tuple[str, str]  # a code and its outcome


class Kind(NamedTuple):
    """What events have in common. Missing texts are empty, and a missing concept is 0."""

    code: str
    outcome: str
    concept: int
    unit: str

    @property
    def finding(self) -> Finding:
        return self.code, self.outcome


class Events(NamedTuple):
    kind: Ints
    person: Ints
    day: Floats  # since 1970, with the time of day as a fraction; NaN if there is no date
    value: Floats  # NaN if there is none

    def where(self, kept: Bools) -> "Events":
        if kept.all():
            return self
        rows = np.flatnonzero(kept)  # A mask is several times slower, for each column.
        return Events(self.kind[rows], self.person[rows], self.day[rows], self.value[rows])


@dataclass(frozen=True, eq=False)
class RecordPart:
    """Whole people, numbered in the order of their ids."""

    folder: Path
    kinds: list[Kind]  # ascending
    starts: Ints  # (kinds + 1,) kind k has the events from starts[k] to starts[k + 1]
    person: Ints
    day: Floats
    value: Floats
    age: Floats  # (people,) at their latest record, or NaN
    sex: Ints  # (people,) positions in SEXES

    @classmethod
    def open(cls, folder: Path) -> "RecordPart":
        arrays = files.map_arrays(folder, "starts", "person", "day", "value", "age", "sex")
        return cls(folder, [Kind(*kind) for kind in files.read_json(folder / "kinds.json")], *arrays)

    def ids(self) -> list[str]:
        ids: list[str] = files.read_table(self.folder / "people.parquet")["person"].to_pylist()
        return ids


class Records:
    """All parts as one. People are numbered part after part, and kinds in ascending order."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.parts = [RecordPart.open(part) for part in sorted(folder.glob("part=*"))]
        self.offsets = np.cumsum([0, *(len(part.age) for part in self.parts)])
        self.people = int(self.offsets[-1])
        self.age = np.concatenate([part.age for part in self.parts])
        self.sex = np.concatenate([part.sex for part in self.parts])
        self.kinds = sorted({kind for part in self.parts for kind in part.kinds})
        number = {kind: position for position, kind in enumerate(self.kinds)}
        self.kind_numbers = [np.array([number[kind] for kind in part.kinds]) for part in self.parts]
        self.record_size: Ints = np.concatenate([files.map_array(part.folder / "sizes.npy") for part in self.parts])

    @cached_property
    def ids(self) -> list[str]:
        return [id for part in self.parts for id in part.ids()]

    @cached_property
    def position(self) -> dict[str, int]:
        return {id: person for person, id in enumerate(self.ids)}

    @cached_property
    def of_code(self) -> dict[str, list[int]]:
        """The kinds of each code, with the codes in ascending order."""
        kinds = defaultdict(list)
        for number, kind in enumerate(self.kinds):
            kinds[kind.code].append(number)
        return dict(kinds)

    @cached_property
    def of_concept(self) -> dict[str, list[int]]:
        kinds = defaultdict(list)
        for number, kind in enumerate(self.kinds):
            if kind.concept:
                kinds[f"{OMOP}:{kind.concept}"].append(number)
        return dict(kinds)

    @cached_property
    def systems(self) -> list[str]:
        return sorted(set(map(system_of, self.of_code)))

    @cached_property
    def has_dates(self) -> bool:
        return any(not np.isnan(part.day).all() for part in self.parts)

    @cached_property
    def reach(self) -> Ints:
        """(pairs, 2): a kind, and a node that it leads to."""
        return files.map_array(self.folder / "reach.npy")

    @cached_property
    def finding_patients(self) -> dict[Finding, int]:
        """How many people have each."""
        return dict(zip(findings_of(self.kinds), files.map_array(self.folder / "patients.npy").tolist(), strict=True))

    def typical_range(self, code: str, unit: str, sex: str | None) -> tuple[float | None, float | None]:
        """The one that the load gave to such results of adults, if any."""
        return self._typical_ranges.get(_range_key(code, unit, sex), (None, None))

    @cached_property
    def _typical_ranges(self) -> dict[tuple[str, str, str | None], tuple[float | None, float | None]]:
        rows = (row for part in self.parts for row in files.read_json(part.folder / "typical_ranges.json"))
        return {_range_key(code, unit, sex): (low, high) for code, unit, sex, low, high in rows}

    def kinds_from(self, start: str) -> range:
        """Those whose code starts so."""
        return range(bisect_left(self.kinds, (start,)), bisect_left(self.kinds, (start + "\U0010ffff",)))

    def events(self, kinds: Sequence[int] | Ints, among: Bools | None = None) -> Events:
        """Those of these kinds, and of all people or only some."""
        found = [Events(*(np.empty(0, type) for type in (int, int, float, float)))]
        for part, numbers, offset in zip(self.parts, self.kind_numbers, self.offsets, strict=False):
            for own in np.flatnonzero(np.isin(numbers, kinds)).tolist():
                span = slice(part.starts[own], part.starts[own + 1])
                rows = span if among is None else np.flatnonzero(among[offset:].take(part.person[span])) + span.start
                person = part.person[rows] + offset
                found.append(
                    Events(np.broadcast_to(numbers[own], len(person)), person, part.day[rows], part.value[rows])
                )
        return Events(*map(np.concatenate, zip(*found, strict=True)))


def findings_of(kinds: Sequence[Kind]) -> list[Finding]:
    return list(dict.fromkeys(kind.finding for kind in kinds))


def _range_key(code: str, unit: str, sex: str | None) -> tuple[str, str, str | None]:
    return code, unit.strip().lower(), sex if sex in ("female", "male") else None
