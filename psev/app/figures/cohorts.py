"""The volcano plot of a cohort, and ranks against a continuous variable."""

import math
from typing import NamedTuple

from psev.app.figures import plot
from psev.app.figures.bars import SCORES, Bar, bars
from psev.app.figures.plot import BLUE, COLOURS, FAINT, RED, SYMBOLS, Plot, hover, label, titled
from psev.app.queries.cohorts.contrast import CohortRanking
from psev.app.queries.cohorts.trends import Trend
from psev.app.queries.results import NodeLabel

_LEVEL = 0.05
_SMALLEST_Q = 1e-300
_CELLS = 160
_NAMED = 12
_LINES = 6


class _Point(NamedTuple):
    node: NodeLabel
    effect: float
    q: float

    @property
    def height(self) -> float:
        return -math.log10(max(self.q, _SMALLEST_Q))


def cohort(result: CohortRanking) -> list[Plot]:
    if result.score != "effect":
        given = [Bar(item, getattr(item, result.score), item.links) for item in result.items]
        return bars("ranking", "What marks the cohort", result.cohort.definition, SCORES[result.score], given)
    tested = [_Point(item, item.effect or 0, 1 if item.q is None else item.q) for item in result.items]
    return [_volcano(tested, result)] if tested else []


def _volcano(tested: list[_Point], result: CohortRanking) -> Plot:
    tested.sort(key=lambda point: -abs(point.effect))
    across, up = abs(tested[0].effect) or 1, max(2, *(point.height for point in tested))
    # Twenty thousand points would stall a browser, and most would hide each other.
    cells = {(round(_CELLS * p.effect / across), round(_CELLS * p.height / up), p.q < _LEVEL): p for p in tested[::-1]}
    kinds = (
        ("No clear difference", FAINT, "circle", [p for p in cells.values() if p.q >= _LEVEL]),
        ("Higher in the cohort", RED, "triangle-up", [p for p in cells.values() if p.q < _LEVEL and p.effect > 0]),
        ("Lower", BLUE, "triangle-down", [p for p in cells.values() if p.q < _LEVEL and p.effect <= 0]),
    )
    data = [
        plot.points(
            *(name, [round(p.effect, 4) for p in shown], [round(p.height, 2) for p in shown]),
            [hover(p.node.name, f"effect {p.effect:.3g}, q {p.q:.2g}") for p in shown],
            {"color": colour, "symbol": symbol, "size": 8, "opacity": 0.75},
            customdata=[p.node.id for p in shown],
        )
        for name, colour, symbol, shown in kinds
    ]
    clear = [point for point in tested if point.q < _LEVEL]
    named = (clear[each] for each in plot.apart([(p.effect, p.height) for p in clear], across / 4, up / 14, _NAMED))
    notes = [
        plot.note(label(p.node.name, 24, 1), p.effect, p.height, size=11, yshift=11, bgcolor=plot.VEIL) for p in named
    ]
    level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "line": {"color": FAINT, "dash": "dot", "width": 1}}
    level |= dict.fromkeys(("y0", "y1"), -math.log10(_LEVEL))
    x, y = (titled(text, rangemode="tozero") for text in ("effect, in standard deviations", "certainty: -log10 q"))
    caption = (
        f"Each point is a node; one stands for any that it would hide. To the right, it is higher in the cohort than "
        f"in {'the comparison' if result.versus else 'everybody else'}. Above the dotted line q is below {_LEVEL}, "
        "which says that the records differ, not that the node is involved."
    )
    caption += " Points at the ceiling have a q too small to compute." * (up > 295)
    caption += f" Only {len(tested):,} of {result.total:,} nodes are drawn." * (len(tested) < result.total)
    axes = plot.layout(460, x=x, y=y, annotations=notes, shapes=[level], showlegend=True)
    return Plot("volcano", "Size and certainty of each difference", caption, data, axes)


def trend(result: Trend) -> list[Plot]:
    means, data = [group.mean for group in result.groups], []
    for number, item in enumerate((result.followed or result.items)[:_LINES]):
        hovers = [
            hover(item.name, f"{group.label}: rank {rank:,}", f"{group.patients:,} patients")
            for group, rank in zip(result.groups, item.ranks, strict=True)
        ]
        marker = {"color": COLOURS[number], "symbol": SYMBOLS[number], "size": 9}
        trace = plot.points(item.name, means, item.ranks, hovers, marker, customdata=[item.id] * len(means))
        data.append(trace | {"mode": "lines+markers", "line": {"width": 1.5}, "name": label(item.name, 32, 1)})
    x = titled(
        result.variable,
        tickvals=means,
        ticktext=[label(group.label).replace(" to ", " to<br>") for group in result.groups],
    )
    y = titled("rank: 1 is the top", type="log", autorange="reversed", dtick=1)
    caption = (
        "Patients are grouped by the variable, and each group stands at its mean. A line climbs if the node ranks "
        "higher in the groups with higher values. Ranks are relative to the other groups, so they swing widely; the "
        "table gives the strength."
    )
    axes = plot.layout(420, x=x, y=y, showlegend=True)
    return [Plot("trend", f"Rank against {result.variable}", caption, data, axes)] if data else []
