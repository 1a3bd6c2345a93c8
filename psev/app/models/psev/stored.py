"""The PSEV model as a run stores it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from psev.app.storage.files import map_array, read_json, write_json
from psev.core.arrays import Bools, Floats, Ints
from psev.core.codes import system_of
from psev.engine.psev.scores import Standard

FOLDER = "psev"
_FEW_ENTRY_POINTS = 100
_SMALL_ARRAYS = ("basis_sums", "restarts", "population_restart", "similarity")
_ARRAYS = ("basis", "values", *_SMALL_ARRAYS)
_STANDARDS = ("standard", "standard_without_patients")


class StoredEntryPoint(NamedTuple):
    node: int
    patients: int
    weight_left_out: float
    side_effect_only: bool
    codes: list[str]
    """Those that lead to it in at least `min_patients` people, the commonest first."""


@dataclass(frozen=True, eq=False)
class Psevs:
    """Every array has one row per entry point, in the order of their nodes."""

    entry_points: list[StoredEntryPoint]
    basis: Floats  # (entry points, nodes) the walk from each entry point alone, not normalised
    basis_sums: Floats  # (entry points,)
    values: Floats  # (entry points, nodes) the PSEVs
    restarts: Floats  # (entry points, entry points)
    population_restart: Floats  # (entry points,)
    similarity: Floats  # (entry points, entry points)
    standard: Standard
    standard_without_patients: Standard

    @cached_property
    def nodes(self) -> Ints:
        return np.array([entry_point.node for entry_point in self.entry_points])

    @cached_property
    def row_of(self) -> dict[int, int]:
        return {entry_point.node: row for row, entry_point in enumerate(self.entry_points)}

    @cached_property
    def side_effect_only(self) -> Bools:
        return np.array([entry_point.side_effect_only for entry_point in self.entry_points])

    @cached_property
    def systems(self) -> set[str]:
        """The code systems of the records."""
        return {system_of(code) for entry_point in self.entry_points for code in entry_point.codes}

    @property
    def caution(self) -> str | None:
        """Among n PSEVs, each node that only one of them reaches has a z near √(n - 1)."""
        if (count := len(self.entry_points)) >= _FEW_ENTRY_POINTS:
            return None
        return (
            f"This run has only {count} entry points, so no z can pass {(count - 1) ** 0.5:.1f}, and many come close. "
            "Their order can change with a few patients; `cohort` gives effects and intervals."
        )

    def save(self, folder: Path) -> None:
        """All but the basis and the values, which are made in their files."""
        write_json(folder / "entry_points.json", [each._asdict() for each in self.entry_points])
        for name in _SMALL_ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))
        for name in _STANDARDS:
            np.save(folder / f"{name}.npy", [getattr(self, name).mean, getattr(self, name).scale])

    @classmethod
    def open(cls, folder: Path) -> "Psevs":
        parts: dict[str, Any] = {name: map_array(folder / f"{name}.npy") for name in _ARRAYS}
        parts |= {name: Standard(*map_array(folder / f"{name}.npy")) for name in _STANDARDS}
        return cls([StoredEntryPoint(**each) for each in read_json(folder / "entry_points.json")], **parts)
