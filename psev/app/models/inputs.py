"""What every model is built from."""

from dataclasses import dataclass
from pathlib import Path

from psev.app.storage.versions import Version
from psev.core.progress import Progress
from psev.core.store import Knowledge
from psev.engine.walk.adjacency import Adjacency


@dataclass(frozen=True, eq=False)
class BuildInputs:
    knowledge: Knowledge
    adjacency: Adjacency
    snapshot: Version
    min_patients: int
    scratch: Path
    progress: Progress
    threads: int
