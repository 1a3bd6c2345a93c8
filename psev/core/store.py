"""The protocol that every graph store follows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from psev.core.codebook import Link
from psev.core.graph import Graph, Node
from psev.core.progress import Progress


class CommonCode(NamedTuple):
    """An EHR code that at least `min_patients` people have."""

    description: str | None
    patients: int
    """Rounded, so that no rare code's count can be had by subtraction."""
    links: tuple[Link, ...]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "CommonCode":
        description, patients, links = stored
        return cls(description, patients, tuple(Link(*link) for link in links))


@dataclass(frozen=True)
class Knowledge:
    """What a graph store holds for the engine. No patient's record is part of it."""

    graph: Graph
    codes: dict[str, CommonCode]


class Highlights(NamedTuple):
    """A run's best results of one kind about one node."""

    kind: str
    query: Node
    items: list[tuple[Node, dict[str, object]]]
    """Each with its `rank`, its `score` and any further figures."""


class GraphStore(Protocol):
    def revision(self) -> str | None:
        """A name for the last write, or None if there was none or it did not finish."""

    def write(self, knowledge: Knowledge, progress: Progress) -> list[str]:
        """Take in the sources as they are now, and say what changed. No `read` sees a part of a write."""

    def read(self, progress: Progress) -> Knowledge:
        """What the store holds, in canonical order."""

    def publish(self, run: str, highlights: Iterable[Highlights], progress: Progress) -> list[str]:
        """Replace the results that people can browse beside the graph, and say so. No `read` returns them."""
