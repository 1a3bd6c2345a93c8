"""Each figure, written once for the explorer, reports and notebooks.

The registry imports every query, so it is imported only when it is asked.
"""

from dataclasses import dataclass, replace
from typing import get_args

from psev.app.figures.plot import Plot
from psev.app.queries.results import Result, check_choice
from psev.core.errors import QueryError


@dataclass
class Plots(Result):
    items: list[Plot]
    """Empty if there is nothing to draw."""


def has_figures(kind: object) -> bool:
    """Of a result's type, or of every type in a union."""
    from psev.app.figures.registry import drawer_of

    return all(map(drawer_of, get_args(kind) or [kind]))


def figures_of(result: Result) -> Plots:
    from psev.app.figures.registry import drawer_of

    if not (draw := drawer_of(type(result))):
        raise QueryError(f"A result of the type {type(result).__name__} has no figure.", "Use its `to_pandas()`.")
    return Plots(result.run, result.notice, draw(result))


def figure_named(result: Result, id: str | None) -> Plot:
    plots = {plot.id: plot for plot in figures_of(result).items}
    if not plots:
        raise QueryError("This result has nothing to draw.", "Ask for more items, or filter less.")
    check_choice("figure", id := id or next(iter(plots)), list(plots))
    # It is shown with no page around it to carry the notice.
    return replace(plots[id], caption=f"{plots[id].caption} {result.notice or ''}")
