"""The runs that a workspace holds, and how two of them differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any

from psev.app.queries.results import Documented, NodeLabel, Page, page
from psev.app.storage.layout import Layout
from psev.app.storage.run import Run
from psev.core.errors import AmbiguousError, NotFoundError, StoreError
from psev.engine.psev.scores import best

_TOP = 50


@dataclass
class RunSummary(Documented):
    """What a run that cannot be read does not tell is null."""

    id: str
    current: bool
    created: str | None = None
    min_patients: int | None = None
    patients: int | None = None
    """Those with a diagnosis, drug or abnormal result, rounded as in coverage."""
    coverage: str | None = None
    """The share of rows that reach a node."""
    entry_points: int | None = None
    problem: str | None = None
    """Why it cannot be read."""


@dataclass
class Runs(Page):
    items: list[RunSummary]


@dataclass
class EntryPointChange(NodeLabel):
    patients_before: int | None
    """Null where a run has no PSEV for it."""
    patients_after: int | None
    top_shared: float | None
    """The share of its top 50 nodes by z that the two runs have in common."""


@dataclass
class RunComparison(Page):
    before: RunSummary
    after: RunSummary
    changed_inputs: list[str]
    changed_settings: list[str]
    median_top_shared: float | None
    items: list[EntryPointChange]
    """Entry points that came or went, and then those that changed most."""

    def remarks(self) -> list[str]:
        runs = (
            f"{when}: run {run.id}, with {run.entry_points} entry points. About {run.patients} patients have a "
            f"diagnosis, drug or abnormal result, and {run.coverage} of those rows reach a node."
            for when, run in (("Before", self.before), ("After", self.after))
        )
        shared = self.median_top_shared
        return [
            *runs,
            f"Changed inputs: {', '.join(self.changed_inputs) or 'none'}.",
            f"Changed settings: {', '.join(self.changed_settings) or 'none'}.",
            *([] if shared is None else [f"The median PSEV keeps {shared:.0%} of its top {_TOP}."]),
        ]


def find_run(layout: Layout, text: str | None) -> str:
    """The run whose id starts or ends so; without a text, the current one."""
    if not text:
        return layout.current_run()
    found = [id for id in layout.runs.ids() if id.startswith(text) or id.endswith(text)]
    if not found:
        raise NotFoundError(f"There is no run '{text[:100]}'.", "`psev runs` lists them.")
    if len(found) > 1:
        raise AmbiguousError(f"'{text}' fits {len(found)} runs.", "Give the whole id.")
    return found[0]


def run_before(layout: Layout, id: str) -> str:
    earlier = [each for each in layout.runs.ids() if each < id]
    if not earlier:
        raise NotFoundError(f"There is no run before {id}.", "`psev runs` lists them.")
    return earlier[-1]


def list_runs(layout: Layout, limit: int, offset: int) -> Runs:
    """Also when the current run cannot be read, since that is when one looks for another."""
    current, ids = layout.current_run(), layout.runs.ids()[::-1]
    items = [_summary(layout, id, current) for id in ids[page(limit, offset)]]
    try:
        notice = Run(layout, current).notice
    except StoreError:
        notice = None
    return Runs(current, notice, len(ids), items)


def _summary(layout: Layout, id: str, current: str) -> RunSummary:
    try:
        run = Run(layout, id)
        layout.runs.open_whole(id)
        whole, manifest = run.coverage.reach[0], run.manifest
    except StoreError as error:
        return RunSummary(id, id == current, problem=error.cause.replace(f"{layout.runs.folder}/", ""))
    counts = whole.patients.total, whole.rows.text, manifest["psev"]["entry_points"]
    return RunSummary(id, id == current, manifest["created"], run.min_patients, *counts)


def compare_runs(layout: Layout, before: str | None, after: str | None, limit: int, offset: int) -> RunComparison:
    shown, current, new = page(limit, offset), layout.current_run(), Run(layout, find_run(layout, after))
    old = Run(layout, find_run(layout, before) if before else run_before(layout, new.id))
    (nodes_before, patients_before, top_before), (nodes, patients, top) = _entry_points(old), _entry_points(new)
    shared = {id: len(top[id] & top_before[id]) / max(len(top[id]), 1) for id in top if id in top_before}
    items = [
        EntryPointChange(*label, patients_before.get(id), patients.get(id), shared.get(id))
        for id, label in (nodes_before | nodes).items()
    ]
    items.sort(key=lambda each: (shared.get(each.id, -1), each.id))
    inputs = _differing(old.manifest["inputs"], new.manifest["inputs"])
    return RunComparison(
        *(new.id, new.notice, len(items), _summary(layout, old.id, current), _summary(layout, new.id, current)),
        [path.removeprefix(f"{layout.workspace}/") for path in inputs],
        list(_differing(old.manifest["settings"], new.manifest["settings"])),
        median(shared.values()) if shared else None,
        items[shown],
    )


def _entry_points(run: Run) -> tuple[dict[str, tuple[str, str, str]], dict[str, int], dict[str, set[str]]]:
    """The label, patients and top nodes of each, by id."""
    graph, psevs = run.graph, run.psevs
    labels, patients, tops = {}, {}, {}
    for each, values in zip(psevs.entry_points, psevs.values, strict=True):
        id = graph.ids[each.node]
        labels[id], patients[id] = graph.label(each.node), each.patients
        tops[id] = {graph.ids[node] for node in best(psevs.standard.z(values), _TOP, graph.id_order).tolist()}
    return labels, patients, tops


def _differing(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    return (name for name in sorted(old | new) if old.get(name) != new.get(name))
