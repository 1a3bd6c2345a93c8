"""The flow from a cohort through its entry points and the graph to a node, as in the PSEV paper's figure 4."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from statistics import fmean

from psev.app.figures import plot
from psev.app.figures.plot import HIDDEN_AXIS, INK, MUTED, Json, Plot, label, note
from psev.app.figures.words import edge_in_words, type_in_words
from psev.app.queries.cohorts.explanation import CohortExplanation
from psev.app.queries.explanation import Explanation, Shares
from psev.app.queries.paths import Path, Paths, Step
from psev.app.queries.results import NodeLabel

_MOST_ROWS = 10
_STREAM = "#c9d8e6"
_STRAIGHT = 0.74  # of a column, before a stream bends towards the next node
_COHORT_AT = -0.55


@dataclass
class _Stop:
    """A node in a tree whose root is the target. In a tree no streams cross, and each has room for its name."""

    node: NodeLabel
    onward: str = ""
    weight: float = 0
    sources: dict[object, "_Stop"] = field(default_factory=dict)
    x: float = 0
    y: float = 0

    def add(self, path: Path, weight: float) -> None:
        """A path's first node always gets a row of its own."""
        stop = self
        steps = [(node, _in_words(node, step)) for node, step in zip(path.nodes, path.edges, strict=False)]
        for place, (node, onward) in reversed(list(enumerate(steps or [(self.node, "is the node itself")]))):
            stop = stop.sources.setdefault(node.id if place else len(stop.sources), _Stop(node, onward))
            stop.weight += weight

    def depth(self) -> int:
        return max((source.depth() + 1 for source in self.sources.values()), default=0)

    def place(self, column: int, rows: Iterator[int]) -> None:
        for source in self.sources.values():
            source.place(column - 1, rows)
        self.x, self.y = (column, fmean(each.y for each in self.sources.values())) if self.sources else (0, next(rows))

    def streams(self) -> Iterator[tuple["_Stop", "_Stop"]]:
        for source in self.sources.values():
            yield source, self
            yield from source.streams()


def explanation(result: Explanation) -> list[Plot]:
    return _from_cohort(result, result.source.name, result.source.patients)


def cohort_explanation(result: CohortExplanation) -> list[Plot]:
    return _from_cohort(result, "the cohort", result.patients)


def paths(result: Paths) -> list[Plot]:
    caption = "The likeliest of the shortest paths. A wider stream is a likelier walk; an arrow says how an edge reads."
    weighted = [(path, path.probability) for path in result.items]
    return _drawn(f"From {result.source.name} to {result.target.name}", caption, weighted, None)


def _from_cohort(result: Shares, name: str, patients: int) -> list[Plot]:
    caption = (
        "Patients enter the graph at the entry points in their records. A wider stream adds more to this node's "
        "score. Each follows the entry point's likeliest shortest path, though its weight arrives by many paths. "
        "An arrow says how an edge reads."
    )
    weighted = [(item.paths[0], item.share) for item in result.items if item.paths and item.share > 0]
    return _drawn(f"From {name} to {result.target.name}", caption, weighted, f"{patients:,}<br>patients")


def _drawn(title: str, caption: str, weighted: list[tuple[Path, float]], cohort: str | None) -> list[Plot]:
    if not (weighted := weighted[:_MOST_ROWS]):
        return []
    root = _Stop(weighted[0][0].nodes[-1])
    for path, weight in weighted:
        root.add(path, weight)
    root.place(root.depth(), count())
    streams, middle = list(root.streams()), (len(weighted) - 1) / 2
    root.y = middle
    widest = max(stop.weight for stop, _ in streams)

    data, notes = [], [note(label(root.node.name, 16, 4), root.x, root.y, size=14, xanchor="left", xshift=14)]
    for stop, onward in streams:
        width = 1.5 + 10 * stop.weight / widest
        data.append(_stream(stop.x, stop.y, onward.x - 1 + _STRAIGHT, onward.x, onward.y, width))
        if cohort and not stop.sources:
            data.append(_stream(_COHORT_AT, middle, _COHORT_AT, 0, stop.y, width))
        beside: Json = {"xanchor": "left", "xshift": 9, "align": "left"}
        notes.append(note(label(stop.node.name, 26), stop.x, stop.y, yanchor="bottom", yshift=width / 2, **beside))
        below: Json = {"size": 11, "colour": MUTED, "yanchor": "top", "yshift": -width / 2}
        notes.append(note(label(stop.onward, 30, 1), stop.x, stop.y, **below, **beside))
    if cohort:
        data.append(plot.points("", [_COHORT_AT], [middle], [""], {"size": 18, "color": INK}, showlegend=False))
        notes.append(note(cohort, _COHORT_AT, middle, size=13, xanchor="right", xshift=-13, align="right"))
    data += _nodes([root, *(stop for stop, _ in streams)])

    left, right = (_COHORT_AT - 0.4 if cohort else -0.1), root.x + 0.7
    x, y = HIDDEN_AXIS | {"range": [left, right]}, HIDDEN_AXIS | {"range": [len(weighted) - 0.5, -0.85]}
    axes = plot.layout(70 + 62 * len(weighted), x=x, y=y, annotations=notes, dragmode=False)
    return [Plot("flow", title, caption, data, axes, round(205 * (right - left)))]


def _stream(x: float, y: float, bend: float, end_x: float, end_y: float, width: float) -> Json:
    along = [step / 16 for step in range(17)]
    xs = [round(bend + (end_x - bend) * t, 3) for t in along]
    ys = [round(y + (end_y - y) * t * t * (3 - 2 * t), 3) for t in along]
    return plot.line([x, *xs], [y, *ys], _STREAM, width)


def _nodes(stops: list[_Stop]) -> Iterator[Json]:
    for type in sorted({stop.node.type for stop in stops}):
        alike = [stop for stop in stops if stop.node.type == type]
        marker = plot.mark_of(type) | {"size": 14, "line": {"color": "white", "width": 1}}
        hovers, ids = [plot.hover(stop.node.name, stop.node.id) for stop in alike], [stop.node.id for stop in alike]
        places = [stop.x for stop in alike], [stop.y for stop in alike]
        yield plot.points(type_in_words(type), *places, hovers, marker, customdata=ids, showlegend=True)


def _in_words(start: NodeLabel, step: Step) -> str:
    edges = ((edge_in_words(edge.type), edge.source == start.id) for edge in (step, *step.parallel))
    return ", ".join(dict.fromkeys(f"{verb} →" if is_forward else f"← {verb}" for verb, is_forward in edges))
