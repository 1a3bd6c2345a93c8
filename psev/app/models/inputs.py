"""What every model is built from."""

from dataclasses import dataclass
from pathlib import Path

from psev.app.storage.codebooks import SnapshotCodes
from psev.app.storage.versions import Version
from psev.core.graph import Graph
from psev.core.progress import Progress
from psev.engine.walk.adjacency import Adjacency


@dataclass(frozen=True, eq=False)
class BuildInputs:
    graph: Graph
    adjacency: Adjacency
    codes: SnapshotCodes
    snapshot: Version
    min_patients: int
    scratch: Path
    progress: Progress
    threads: int
