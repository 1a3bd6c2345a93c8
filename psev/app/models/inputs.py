"""What every model and experiment is made from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from psev.app.operations.cluster import Machines
from psev.app.storage.codebooks import SnapshotCodes
from psev.app.storage.run import Run
from psev.app.storage.versions import Version
from psev.core.graph import Graph
from psev.core.progress import Progress
from psev.core.settings import Settings

Part = TypeVar("Part")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True, eq=False)
class BuildInputs:
    graph: Graph
    codes: SnapshotCodes
    snapshot: Version
    run: Run
    """During a build, the draft: its graph, its records, and the models that come earlier."""
    settings: Settings
    scratch: Path
    progress: Progress
    threads: int
    machines: Machines = field(default_factory=Machines)
    earlier: Run | None = None
    """The current run, if a recompute may take parts of it."""

    @classmethod
    def of(cls, run: Run, settings: Settings, scratch: Path, progress: Progress, threads: int) -> "BuildInputs":
        """Those of a finished run, whatever has been loaded since."""
        graph, snapshot = run.graph.whole(run.evidence), run.snapshot
        codes = SnapshotCodes.open(snapshot.folder / "codes")
        settings = settings.model_copy(update={"min_patients": run.min_patients})
        return cls(graph, codes, snapshot, run, settings, scratch, progress, threads)

    @property
    def min_patients(self) -> int:
        return self.settings.min_patients

    def over_parts(self, stage: str, work: Callable[[Part], Outcome], parts: Sequence[Part]) -> Iterator[Outcome]:
        """Outcomes in the order of the parts. `work` and the parts may go to other machines, so keep them small."""
        with self.progress.stage(stage, len(parts)) as advance:
            for outcome in self.machines.map(work, parts):
                yield outcome
                advance(1)
