"""The volcano plot of a cohort."""

import math
from typing import NamedTuple

from psev.app.figures import plot
from psev.app.figures.bars import SCORES, Bar, bars
from psev.app.figures.plot import BLUE, FAINT, RED, Plot, hover, label, titled
from psev.app.queries.cohorts.contrast import CohortRanking
from psev.app.queries.results import NodeLabel

_LEVEL = 0.05
_SMALLEST_Q = 1e-300
_CELLS = 160
_NAMED = 12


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
    if len(tested) < result.total:
        ranks = f"ranks {result.items[0].rank:,} to {result.items[-1].rank:,}"
        caption += f" Only {len(tested):,} of {result.total:,} nodes are drawn ({ranks}), so others can be lower."
    axes = plot.layout(460, x=x, y=y, annotations=notes, shapes=[level], showlegend=True)
    return Plot("volcano", "Size and certainty of each difference", caption, data, axes)
