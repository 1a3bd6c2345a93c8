"""The one front that Python, the command line and REST all call."""

import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from psev.app.queries.registry import Queries
from psev.app.queries.runs import RunComparison, Runs, compare_runs, list_runs
from psev.app.storage.layout import Layout
from psev.app.storage.run import Run
from psev.app.storage.status import RecomputeStatus, read_status
from psev.core.errors import StoreError
from psev.core.limits import DEFAULT_LIMIT
from psev.core.progress import Progress

if TYPE_CHECKING:
    from psev.app.load import LoadReport
    from psev.app.operations.build import BuildReport
    from psev.app.operations.history import PruneReport
    from psev.app.queries.evaluation import Evaluation
    from psev.core.cohorts import Definition
    from psev.core.settings import Settings
    from psev.core.store import GraphStore

# When the run changes, many threads ask for the new one at once, and should share it.
_opening = threading.Lock()


class Workspace(Queries):
    """A folder with a `psev.toml`: one patient population.

    >>> workspace = Workspace("my-study")
    >>> workspace.load(), workspace.build()
    >>> workspace.rank("asthma", type="Gene").to_pandas()

    Each method imports its tools when called, so that a command starts without the others'.
    """

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self.path = Path(path).expanduser().resolve()
        if self.path.is_file():
            self.path = self.path.parent
        self.layout = Layout(self.path)
        self._run: Run | None = None
        self._warm_run: str | None = None

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def __reduce__(self) -> tuple[type["Workspace"], tuple[Path]]:
        """A copy, as scikit-learn and process pools make, takes the path and not the mapped run."""
        return Workspace, (self.path,)

    @property
    def run(self) -> Run:
        """The current run. A build or a rollback by any process changes it."""
        run = self._run
        return run if run and run.id == self.layout.runs.current_id() else self._open_current_run()

    def _open_current_run(self) -> Run:
        with _opening:
            while True:
                id = self.layout.current_run()
                try:
                    run = self._run = self._run if self._run and self._run.id == id else Run(self.layout, id)
                    return run
                except StoreError:
                    # It may have been replaced and pruned in this moment.
                    if self.layout.runs.current_id() == id:
                        raise

    def runs(self, *, limit: int = DEFAULT_LIMIT, offset: int = 0) -> Runs:
        """Every run, the newest first."""
        return list_runs(self.layout, limit, offset)

    def compare_runs(
        self, before: str | None = None, after: str | None = None, *, limit: int = DEFAULT_LIMIT, offset: int = 0
    ) -> RunComparison:
        """How two runs differ. By default `after` is the current run, and `before` the one before `after`."""
        return compare_runs(self.layout, before, after, limit, offset)

    def load(self, *, progress: Progress | None = None, force: bool = False) -> "LoadReport":
        """Read the inputs into the graph store and a new patient snapshot, if anything changed or with `force`."""
        from psev.app.load import load

        settings = self._settings()
        with self.layout.changing():
            return load(self.layout, settings, self._store(settings), progress or Progress(), force)

    def build(
        self, *, progress: Progress | None = None, threads: int | None = None, allow_drop: bool = False
    ) -> "BuildReport":
        """Make a whole new current run from what was last loaded; if nothing was, load first."""
        from psev.app.operations.build import build

        settings, progress = self._settings(), progress or Progress()
        loaded = [] if self.layout.snapshots.current_id() else [str(self.load(progress=progress))]
        with self.layout.changing():
            store = self._store(settings)
            report = build(self.layout, settings, store, progress, threads=threads, allow_drop=allow_drop, reuse=False)
        self._compile(progress)
        report.notes[:0] = loaded
        return report

    def recompute(
        self,
        *,
        progress: Progress | None = None,
        threads: int | None = None,
        force: bool = False,
        allow_drop: bool = False,
    ) -> "BuildReport":
        """Load and build what has changed, or with `force` everything, and then prune."""
        from psev.app.operations.recompute import recompute

        self._require_workspace()
        self._run, progress = None, progress or Progress()
        report = recompute(self.layout, progress, threads=threads, force=force, allow_drop=allow_drop)
        if report.is_new:
            self._compile(progress)
        return report

    def start_recompute(self) -> RecomputeStatus:
        """In a process of its own."""
        from psev.app.operations.jobs import start_recompute

        return start_recompute(self.layout)

    def has_unbuilt_load(self) -> bool:
        """Whether something was loaded after the current run was built."""
        # Ids start with their time.
        return (self.layout.snapshots.current_id() or "") > max(self.layout.runs.ids(), default="")

    def recompute_status(self) -> RecomputeStatus:
        """Of the latest recompute, whichever process ran it."""
        return read_status(self.layout)

    def rollback(self, to: str | None = None, *, progress: Progress | None = None) -> str:
        """Make another run current, by default the one before, and return its id."""
        from psev.app.operations.history import roll_back

        settings = self._settings()
        with self.layout.changing():
            return roll_back(self.layout, settings, self._store(settings), progress or Progress(), to)

    def prune(self, *, keep: int | None = None) -> "PruneReport":
        """Delete all runs but the newest, the current one and those in use, and the snapshots that none pins."""
        from psev.app.operations.history import prune

        settings, self._run = self._settings(), None
        with self.layout.changing():
            return prune(self.layout, settings.recompute.keep if keep is None else keep)

    def evaluate(self, *, only: list[str] | None = None, progress: Progress | None = None) -> "Evaluation":
        """Run the experiments, or `only` some, on the current run, and store their figures with it."""
        from psev.app.evaluation.evaluate import evaluate
        from psev.app.models.inputs import BuildInputs
        from psev.engine.threads import usable_cores

        settings, run = self._settings(), self.run
        with self.layout.changing():
            return evaluate(
                BuildInputs.of(run, settings, self.layout.scratch, progress or Progress(), usable_cores()), only
            )

    def report(
        self,
        output: str | os.PathLike[str] = "report.html",
        *,
        cohort: "Definition | None" = None,
        versus: "Definition | None" = None,
    ) -> Path:
        """Write one HTML file about the run, or about a cohort against `versus` or everybody else."""
        from psev.app.report.contents import report

        return report(self.run, output, cohort=cohort, versus=versus)

    def export(
        self, what: str, output: str | os.PathLike[str] | None = None, *, progress: Progress | None = None
    ) -> str:
        """Write files for other tools to a new folder, and say what to do with them."""
        from psev.app.exports import export

        settings = self._settings()
        with self.layout.changing():
            return export(what, self.layout, settings, Path(output or self.path / what), progress or Progress())

    def warm_up(self) -> None:
        """Open the run and load the compiled path search, so that no query waits for either."""
        from psev.app.queries.paths import paths

        run = self.run
        first = run.graph.ids[run.psevs.entry_points[0].node]
        paths(run, first, first)
        self._warm_run = run.id

    def has_at_hand(self, *nodes: str) -> bool:
        """Whether a query about these would start at once: nothing to load, and no name to search for."""
        run = self._run
        if run is None or not run.id == self._warm_run == self.layout.runs.current_id():
            return False
        return all(node in run.graph.position for node in nodes)

    def analyst_key(self) -> str:
        """The workspace's own analyst key, made on first use and kept in a file that only its owner can read."""
        self._require_workspace()
        return self.layout.token("analyst-key")

    def _require_workspace(self) -> None:
        if not self.layout.folder.is_dir():
            self._settings()

    def _compile(self, progress: Progress) -> None:
        from psev.app.operations.kernels import compile_kernels

        with progress.stage("Readying the queries"):
            compile_kernels()
            self.warm_up()

    def _settings(self) -> "Settings":
        from psev.core.settings import read_settings

        return read_settings(self.path)

    def _store(self, settings: "Settings") -> "GraphStore":
        from psev.app.stores import open_store

        return open_store(self.layout, settings)
