"""The one front that Python, the command line and REST all call."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from psev.app.queries import (
    candidates,
    codes,
    coverage,
    entry_points,
    evaluation,
    explanation,
    maps,
    markers,
    neighbours,
    nodes,
    paths,
    ranking,
)
from psev.app.queries.cohorts import contrast, signatures, trends
from psev.app.queries.results import Result
from psev.app.queries.runs import Runs, list_runs
from psev.app.storage.layout import Layout
from psev.app.storage.run import Run
from psev.core.errors import NotBuiltError
from psev.core.limits import DEFAULT_LIMIT
from psev.core.progress import Progress

if TYPE_CHECKING:
    from psev.app.build import BuildReport
    from psev.app.load import LoadReport
    from psev.core.settings import Settings
    from psev.core.store import GraphStore

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def _of_current_run(
    query: Callable[Concatenate[Run, Arguments], Answer],
) -> Callable[Concatenate["Workspace", Arguments], Answer]:
    """A query as a method. It takes the run once, so its answer comes wholly from one."""

    def method(self: "Workspace", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        return query(self.run, *args, **kwargs)

    return wraps(query)(method)


class Workspace:
    """A folder with a `psev.toml`: one patient population.

    >>> workspace = Workspace("my-study")
    >>> workspace.load(), workspace.build()
    >>> workspace.rank("asthma", type="Gene").to_pandas()

    Loads and builds import their tools when called, so that a query starts without them.
    """

    rank = _of_current_run(ranking.rank)
    vector = _of_current_run(ranking.vector)
    similar = _of_current_run(neighbours.similar)
    explain = _of_current_run(explanation.explain)
    paths = _of_current_run(paths.paths)
    node = _of_current_run(nodes.node)
    edges = _of_current_run(nodes.edges)
    nodes = _of_current_run(nodes.nodes)
    entry_points = _of_current_run(entry_points.entry_points)
    code = _of_current_run(codes.code)
    sssom = _of_current_run(coverage.sssom)
    coverage = _of_current_run(coverage.coverage)
    embedding_map = _of_current_run(maps.embedding_map)
    candidates = _of_current_run(candidates.candidates)
    markers = _of_current_run(markers.markers)
    heatmap = _of_current_run(evaluation.heatmap)
    evaluation = _of_current_run(evaluation.evaluation)
    count_cohort = _of_current_run(contrast.count_cohort)
    cohort = _of_current_run(contrast.cohort)
    explain_cohort = _of_current_run(contrast.explain_cohort)
    trend = _of_current_run(trends.trend)
    signature = _of_current_run(signatures.signature)
    signatures = _of_current_run(signatures.signatures)

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self.path = Path(path).expanduser().resolve()
        if self.path.is_file():
            self.path = self.path.parent
        self.layout = Layout(self.path)
        self._run: Run | None = None
        self._is_warm = False

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    @property
    def run(self) -> Run:
        """The current run. A build by any process changes it."""
        id, run = self.layout.runs.current_id(), self._run
        if id is None:
            remedy = "Run `psev load` and `psev build` there, choose another --workspace, or try `psev demo`."
            raise NotBuiltError(f"Nothing has been built in {self.path}.", remedy)
        if run is None or run.id != id:
            run = self._run = Run(self.layout, id)
        return run

    def runs(self, *, limit: int = DEFAULT_LIMIT, offset: int = 0) -> Runs:
        """Every run, the newest first."""
        return list_runs(self.run, self.layout.runs, limit, offset)

    def load(self, *, progress: Progress | None = None, force: bool = False) -> "LoadReport":
        """Read the inputs into the graph store and a new patient snapshot, if anything changed or with `force`."""
        from psev.app.load import load

        settings = self._settings()
        with self.layout.changing():
            return load(self.layout, settings, self._store(settings), progress or Progress(), force)

    def build(self, *, progress: Progress | None = None, threads: int | None = None) -> "BuildReport":
        """Make a new current run from what was last loaded; if nothing was, load first."""
        from psev.app.build import build
        from psev.engine.threads import usable_cores

        settings, progress, snapshots = self._settings(), progress or Progress(), self.layout.snapshots
        loaded = [] if snapshots.current_id() else [str(self.load(progress=progress))]
        with self.layout.changing():
            snapshot = snapshots.open(snapshots.current_id() or "")
            report = build(self.layout, settings, self._store(settings), snapshot, progress, threads or usable_cores())
        with progress.stage("Compiling the path search"):
            self.warm_up()
        report.notes[:0] = loaded
        return report

    def evaluate(self, *, only: list[str] | None = None, progress: Progress | None = None) -> Result:
        """Run the experiments, or `only` some, on the current run, and store their figures with it."""
        from psev.app.evaluation.evaluate import evaluate
        from psev.app.models.inputs import BuildInputs
        from psev.engine.threads import usable_cores

        settings, run = self._settings(), self.run
        with self.layout.changing():
            return evaluate(
                BuildInputs.of(run, settings, self.layout.scratch, progress or Progress(), usable_cores()), only
            )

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
        run = self.run
        first = run.graph.ids[run.psevs.entry_points[0].node]
        paths.paths(run, first, first)
        self._is_warm = True

    def has_at_hand(self, *nodes: str) -> bool:
        """Whether a query about these would start at once: nothing to load, and no name to search for."""
        run = self._run
        return self._is_warm and run is not None and all(node in run.graph.position for node in nodes)

    def analyst_key(self) -> str:
        """The workspace's own analyst key, made on first use and kept in a file that only its owner can read."""
        if not self.layout.folder.is_dir():
            self._settings()  # Says so if this is no workspace.
        return self.layout.token("analyst-key")

    def _settings(self) -> "Settings":
        from psev.core.settings import read_settings

        return read_settings(self.path)

    def _store(self, settings: "Settings") -> "GraphStore":
        from psev.app.stores import open_store

        return open_store(self.layout, settings)
