"""The embeddings as a run stores them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from psev.app.storage.files import map_array, map_arrays, read_json, write_arrays, write_json
from psev.app.storage.run import Run
from psev.core.arrays import Bools, Floats, Ints
from psev.core.codes import system_of
from psev.core.errors import NotFoundError
from psev.core.identifiers import GENE

FOLDER = "embeddings"
CODE = "Code"
EmbeddingSpace = Literal["d2d", "dag2d"]


class Item(NamedTuple):
    """A code, a condition or a gene."""

    id: str
    name: str
    type: str
    row: int
    """Of its vector. Genes with the same codes share one."""
    patients: int | None
    stays: int | None
    side_effect_only: bool


class Lists(NamedTuple):
    """Numbers for each row."""

    starts: Ints  # (rows + 1,)
    numbers: Ints

    def span(self, row: int) -> slice:
        return slice(self.starts[row], self.starts[row + 1])

    def of(self, row: int) -> Ints:
        return self.numbers[self.span(row)]


@dataclass(frozen=True, eq=False)
class Embeddings:
    """Codes come first, then conditions, then genes, which only DAG2D has. Counts are rounded for showing."""

    items: list[Item]
    points: dict[str, Floats]  # by space, (rows, dimensions), of length one
    members: Lists  # the codes behind each row, the commonest first
    partners: Lists  # for each code and condition, the items that enough people have with it, ascending
    shared_stays: Ints  # beside the partners
    relative_risks: Floats  # beside the partners

    @cached_property
    def position(self) -> dict[str, int]:
        return {item.id: position for position, item in enumerate(self.items)}

    @cached_property
    def rows(self) -> Ints:
        return np.array([item.row for item in self.items])

    @cached_property
    def row_sizes(self) -> Ints:
        return np.bincount(self.rows)

    @cached_property
    def id_order(self) -> Ints:
        return np.argsort(np.argsort([item.id for item in self.items]))

    @cached_property
    def of_type(self) -> dict[str, Bools]:
        types = np.array([item.type for item in self.items])
        return {type: types == type for type in dict.fromkeys(item.type for item in self.items)}

    @cached_property
    def side_effect_only(self) -> Bools:
        return np.array([item.side_effect_only for item in self.items])

    @cached_property
    def systems(self) -> list[str]:
        return sorted({system_of(item.id) for item in self.items if item.type == CODE})

    def size(self, space: str) -> int:
        """The items of a space are the first so many."""
        return len(self.items) if space == "dag2d" else len(self.partners.starts) - 1

    def codes_of(self, item: int) -> list[str]:
        return [self.items[code].id for code in self.members.of(self.items[item].row)[:5].tolist()]

    def save(self, folder: Path) -> None:
        folder.mkdir()
        write_json(folder / "items.json", self.items)
        arrays = {"shared_stays": self.shared_stays, "relative_risks": self.relative_risks, **self.points}
        for name in ("members", "partners"):
            arrays |= {f"{name}_{part}": array for part, array in getattr(self, name)._asdict().items()}
        write_arrays(folder, **arrays)

    @classmethod
    def open(cls, folder: Path) -> "Embeddings":
        items = [Item(*item) for item in read_json(folder / "items.json")]
        spaces = ("d2d", "dag2d") if items[-1].type == GENE else ("d2d",)
        members, partners = (
            Lists(*(map_array(folder / f"{name}_{part}.npy") for part in Lists._fields))
            for name in ("members", "partners")
        )
        points = {space: map_array(folder / f"{space}.npy") for space in spaces}
        stays, risks = map_arrays(folder, "shared_stays", "relative_risks")
        return cls(items, points, members, partners, stays, risks)


def embeddings_of(run: Run, space: str) -> Embeddings:
    """If the run lacks the space, the error says why."""
    embeddings = run.model(FOLDER, Embeddings.open)
    if space not in embeddings.points:
        raise NotFoundError("This run has no dag2d space.", run.manifest[FOLDER]["no_dag2d"])
    return embeddings
