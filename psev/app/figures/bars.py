"""Rankings and other short lists, as bars."""

import heapq
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple, get_args

from psev.app.figures.plot import BAR, MUTED, Json, Plot, hover, layout, named_rows, titled
from psev.app.figures.words import edge_in_words, type_in_words
from psev.app.queries.candidates import Candidates
from psev.app.queries.cohorts.count import CohortCount
from psev.app.queries.cohorts.signatures import Signature
from psev.app.queries.embedded import EmbeddedNeighbours
from psev.app.queries.entry_points import EntryPoints
from psev.app.queries.neighbours import Neighbours
from psev.app.queries.ranking import Ranking, Vector
from psev.app.queries.results import NodeLabel

_MOST_BARS = 20
SCORES = {
    "z": "z: how far it stands out",
    "value": "value: its share of the walk's time",
}
_FILLED: Json = {"color": BAR}
_HOLLOW: Json = {"color": "white", "line": {"color": MUTED, "width": 1}}


class Bar(NamedTuple):
    node: NodeLabel
    length: float
    links: Sequence[str] | None = None


def bars(id: str, title: str, caption: str, axis: str, given: Sequence[Bar]) -> list[Plot]:
    shown, data = given[:_MOST_BARS], []
    for name, marker, unlinked in (("Linked in the graph", _FILLED, False), ("No link in the graph", _HOLLOW, True)):
        rows = {row: bar for row, bar in enumerate(shown) if (bar.links == []) == unlinked}
        hovers = [
            hover(node.name, f"{size:,.5g}", *map(edge_in_words, links or ())) for node, size, links in rows.values()
        ]
        trace: Json = {"type": "bar", "orientation": "h", "name": name, "marker": marker, "width": 0.68}
        trace |= {"y": list(rows), "x": [bar.length for bar in rows.values()], "hovertext": hovers, "hoverinfo": "text"}
        data += [trace | {"customdata": [bar.node.id for bar in rows.values()]}] * bool(rows)
    axes = layout(110 + 22 * len(shown), x=titled(axis), y=named_rows(_told_apart([bar.node for bar in shown])))
    axes |= {"barmode": "overlay", "showlegend": any(bar.links is not None for bar in shown)}
    return [Plot(id, title, caption, data, axes)] if shown else []


def _told_apart(nodes: list[NodeLabel]) -> list[str]:
    """Hetionet has many conditions twice, as a disease and as a side effect."""
    twins = {a.id for a in nodes for b in nodes if a.name.lower() == b.name.lower() and a.type != b.type}
    return [f"{type_in_words(node.type)}: " * (node.id in twins) + node.name for node in nodes]


def scores_of(kind: object) -> list[str]:
    """The float fields of a type of result's items, if those are ranked nodes."""
    types = {field.name: field.type for field in fields(kind)} if is_dataclass(kind) else {}
    for item in get_args(types.get("items")):
        if isinstance(item, type) and issubclass(item, NodeLabel) and "rank" in (each.name for each in fields(item)):
            return [field.name for field in fields(item) if field.type is float]
    return []


def any_ranking(result: Any) -> list[Plot]:
    """For a ranking with no figure of its own: bars of the field that its `score` names, or else of its first."""
    scores, named = scores_of(type(result)), getattr(result, "score", None)
    score = named if named in scores else scores[0]
    given = [Bar(item, getattr(item, score), getattr(item, "links", None)) for item in result.items]
    words = score.replace("_", " ")
    return bars("ranking", f"The top nodes, with their {words}", " ".join(result.remarks()), words, given)


def ranking(result: Ranking) -> list[Plot]:
    caption = (
        "A longer bar is more particular to these patients. It mostly recalls what the graph holds near their "
        "records, and does not predict a new link."
    )
    given = [Bar(item, getattr(item, result.score), item.links) for item in result.items]
    return bars("ranking", f"What marks patients with {result.query.name}", caption, SCORES[result.score], given)


def whole_vector(result: Vector | Signature) -> list[Plot]:
    top = heapq.nlargest(_MOST_BARS, zip(result.ids, result.values, strict=True), key=lambda pair: pair[1])
    given = [Bar(NodeLabel(id, id, ""), value) for id, value in top]
    return bars("vector", "The largest entries", "A longer bar is a higher score.", SCORES[result.score], given)


def attrition(result: CohortCount) -> list[Plot]:
    steps = (step for step in result.cohort.attrition if step.patients is not None)
    given = [Bar(NodeLabel("", step.label, ""), step.patients or 0) for step in steps]
    return bars("attrition", "Who remains after each criterion", result.cohort.definition, "patients", given)


def neighbours(result: Neighbours | EmbeddedNeighbours) -> list[Plot]:
    given = [Bar(item, item.similarity, item.links) for item in result.items]
    caption = "1 is alike in every way, and 0 is unrelated."
    return bars("similar", f"Most like {result.query.name}", caption, f"similarity in {result.space}", given)


def candidates(result: Candidates) -> list[Plot]:
    given = [Bar(item, item.score) for item in result.items]
    title, axis = f"Candidate genes for {result.query.name}", "score: an order, not a probability"
    return bars("candidates", title, result.query.note, axis, given)


def entry_points(result: EntryPoints) -> list[Plot]:
    given = [Bar(item, item.patients) for item in result.items]
    return bars("entry-points", "The largest cohorts", "A patient can be in several.", "patients", given)
