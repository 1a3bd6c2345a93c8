"""Ranks against a continuous variable."""

from psev.app.figures import plot
from psev.app.figures.plot import COLOURS, SYMBOLS, Plot, hover, label, titled
from psev.app.queries.cohorts.trends import Trend

_LINES = len(COLOURS)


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
    caption += f" Only the first {_LINES} of the nodes followed are drawn." * (len(result.followed) > _LINES)
    axes = plot.layout(420, x=x, y=y, showlegend=True)
    return [Plot("trend", f"Rank against {result.variable}", caption, data, axes)] if data else []
