"""The protocol that every graph store follows."""

from dataclasses import dataclass
from typing import Protocol

from psev.core.codebook import CodeBook
from psev.core.graph import Graph
from psev.core.progress import Progress


@dataclass(frozen=True)
class Knowledge:
    """All that a graph store holds. No patient's record is part of it."""

    graph: Graph
    codebook: CodeBook


class GraphStore(Protocol):
    def write(self, knowledge: Knowledge, progress: Progress) -> None:
        """Take in the sources as they are now. No `read` sees a part of a write."""

    def read(self, progress: Progress) -> Knowledge:
        """What the store holds, in canonical order."""
