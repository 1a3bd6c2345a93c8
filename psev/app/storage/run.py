"""A run's folder: written once by a build, then only read."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from psev.app.models.coverage.stored import FILE as COVERAGE_FILE
from psev.app.models.coverage.stored import StoredCoverage
from psev.app.models.psev.stored import FOLDER as PSEV_FOLDER
from psev.app.models.psev.stored import Psevs
from psev.app.storage import files, records
from psev.app.storage.layout import Layout
from psev.app.storage.run_graph import RunGraph
from psev.app.storage.versions import MANIFEST, Draft, Version
from psev.core.codebook import CodeBook
from psev.core.errors import NotFoundError, StoreError
from psev.core.graph import EdgeKey, Evidence

Part = TypeVar("Part")
_PIN = Path("private", "snapshot.json")


class Run:
    """Each part is opened when a query first needs it. Stored results need nothing from `private/`.

    No process can prune the run, and with it its snapshot, while this object lives.
    """

    def __init__(self, layout: Layout, id: str, draft: Draft | None = None) -> None:
        version = draft or layout.runs.open(id, holder=self)
        self.layout = layout
        self.id = id
        self.folder = version.folder
        self.manifest = version.manifest
        with layout.runs.reading(self.folder / MANIFEST):
            self.min_patients: int = version.manifest["settings"]["min_patients"]
            self.notice: str | None = version.manifest["settings"]["notice"]
        self._reading = layout.runs.reading
        self._parts: dict[Path, Any] = {}

    @cached_property
    def graph(self) -> RunGraph:
        with self._reading(self.folder / "graph") as folder:
            return RunGraph.open(folder)

    @cached_property
    def evidence(self) -> dict[EdgeKey, Evidence]:
        with self._reading(self.folder / "graph" / "evidence.json") as path:
            return files.read_evidence(path)

    @cached_property
    def codebook(self) -> CodeBook:
        with self._reading(self.folder / "codebook") as folder:
            return files.read_codebook(folder)

    @cached_property
    def coverage(self) -> StoredCoverage:
        with self._reading(self.folder / COVERAGE_FILE) as path:
            return StoredCoverage.open(path)

    @cached_property
    def psevs(self) -> Psevs:
        return self.model(PSEV_FOLDER, Psevs.open)

    @cached_property
    def records(self) -> records.Records:
        return self.private(records.FOLDER, records.Records)

    @cached_property
    def snapshot(self) -> Version:
        return self.layout.snapshots.open(self.private(_PIN, files.read_json)["snapshot"])

    def model(self, name: str, open: Callable[[Path], Part]) -> Part:
        """A model's folder, opened once. If it was not built, the error says why."""
        if name not in self.manifest:
            raise NotFoundError(f"This run has no {name} model.", self.manifest["not_built"][name])
        return self.part(Path(name), open)

    def private(self, path: Path, open: Callable[[Path], Part]) -> Part:
        if path not in self._parts and not (self.folder / path).exists():
            raise NotFoundError("This run does not hold the records.", "Run `psev build` where the records are.")
        return self.part(path, open)

    def part(self, path: Path, open: Callable[[Path], Part]) -> Part:
        if path not in self._parts:
            with self._reading(self.folder / path) as whole:
                self._parts[path] = open(whole)
        return cast(Part, self._parts[path])


def write_snapshot_pin(run: Path, snapshot: str) -> None:
    (run / _PIN).parent.mkdir(exist_ok=True)
    files.write_json(run / _PIN, {"snapshot": snapshot})


def delete_unpinned_snapshots(layout: Layout) -> list[str]:
    """All but the last load's, and those that a run was built from."""
    pinned = set()
    for id in layout.runs.ids():
        # A run whose pin cannot be read has no way to its snapshot.
        with suppress(StoreError), layout.runs.reading(layout.runs.folder / id / _PIN) as pin:
            pinned.add(files.read_json(pin)["snapshot"])
    return layout.snapshots.delete_all_but(pinned)
