"""The nodes that have a PSEV."""

from dataclasses import dataclass
from typing import Any

from psev.app.queries.parameters import Limit, NodeType, Offset
from psev.app.queries.remembered import once_per_run
from psev.app.queries.results import NodeLabel, Page, flat, page
from psev.app.storage.run import Run
from psev.core.identifiers import CONDITION_TYPES, SIDE_EFFECT
from psev.core.limits import DEFAULT_LIMIT

BY_SIDE_EFFECT = "so drugs that cause it, and their targets, can rank high. `explain` shows when."


@dataclass
class EntryPoint(NodeLabel):
    patients: int
    """The size of its cohort: the people whose records lead to it."""
    weight_left_out: float
    """The part of its restart on entry points that too few of the cohort share, rounded up to 0.01."""
    side_effect_only: bool
    """Whether it is a condition that the graph knows only as a side effect."""
    codes: list[str]
    """The commonest codes that lead to it, five at most. A wide node may have only what fits no narrower one."""
    note: str | None

    def remarks(self) -> list[str]:
        cohort = f"{self.name} ({self.id}): {self.patients:,} patients"
        cohort += f", most often through {', '.join(self.codes)}." if self.codes else "."
        if self.weight_left_out:
            cohort += f" Up to {self.weight_left_out:.0%} of their weight is left out for privacy."
        return [cohort, self.note] if self.note else [cohort]


@dataclass
class EntryPoints(Page):
    items: list[EntryPoint]

    def rows(self) -> list[dict[str, Any]]:
        return [flat(item, without=["note"]) for item in self.items]


def entry_points(run: Run, *, type: NodeType = None, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0) -> EntryPoints:
    """The nodes that have a PSEV, those with most patients first."""
    span, stored = run.graph.span(type), run.psevs.entry_points
    rows = [row for row, each in enumerate(stored) if span.start <= each.node < span.stop]
    rows.sort(key=lambda row: (-stored[row].patients, run.graph.ids[stored[row].node]))
    return EntryPoints(run.id, run.notice, len(rows), [entry_point(run, row) for row in rows[page(limit, offset)]])


def entry_point(run: Run, row: int) -> EntryPoint:
    stored = run.psevs.entry_points[row]
    id, name, type = run.graph.label(stored.node)
    codes, note = stored.codes[:5], None
    if type == SIDE_EFFECT:
        how = "enters the graph only as" if stored.side_effect_only else "is taken here as"
        note = f"{name} {how} a side effect, so its top compounds tend to cause it, not treat it."
    elif codes and codes[0] in _codes_of_side_effects(run) and type in CONDITION_TYPES:
        note = f"Its codes also lead to a side effect, {BY_SIDE_EFFECT}"
    return EntryPoint(id, name, type, stored.patients, stored.weight_left_out, stored.side_effect_only, codes, note)


@once_per_run
def _codes_of_side_effects(run: Run) -> set[str]:
    return {code for each in run.psevs.entry_points if run.graph.types[each.node] == SIDE_EFFECT for code in each.codes}
