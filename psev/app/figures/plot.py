"""A figure as plain Plotly JSON, and the look that all figures share."""

import html
import textwrap
from dataclasses import dataclass
from typing import Any

from psev.app.queries.results import Documented

Json = dict[str, Any]

INK, MUTED, FAINT, GRID = "#1c2733", "#566473", "#a9b4c0", "#e8ecf0"
# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, PINK, SKY, RED = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"
BAR = "#2a78ab"
COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, RED)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "star")
_FONT = "system-ui, -apple-system, Segoe UI, Roboto, Liberation Sans, sans-serif"
_MARKS = {
    "Disease": (RED, "circle"),
    "Gene": (BLUE, "diamond"),
    "Compound": (GREEN, "square"),
    "SideEffect": (ORANGE, "triangle-up"),
    "Symptom": (PINK, "triangle-down"),
    "Anatomy": (SKY, "hexagon"),
}
VEIL = "rgba(255,255,255,0.8)"
HIDDEN_AXIS = {"visible": False}


@dataclass
class Plot(Documented):
    id: str
    title: str
    caption: str
    """How to read it. This and the title are plain text."""
    data: list[Json]
    layout: Json
    """With `data`, for `Plotly.newPlot`. A point's `customdata` is the id of what it stands for."""
    min_width: int = 0
    """In pixels: any narrower, and its labels collide."""

    def to_plotly(self) -> Any:
        """With the title in the figure, as there is no page around it."""
        from plotly.graph_objects import Figure

        caption = label(self.caption, width=130, lines=8)
        room = 60 + 16 * caption.count("<br>") + 24
        title = {"text": label(self.title), "subtitle": {"text": caption, "font": {"size": 12, "color": MUTED}}}
        height = self.layout["height"] + room
        place = {"x": 0.01, "y": 1 - 24 / height, "yanchor": "bottom"}
        margin = self.layout["margin"] | {"t": self.layout["margin"]["t"] + room}
        return Figure(self.data, self.layout | {"title": title | place, "margin": margin, "height": height})


def layout(height: int, *, x: Json, y: Json, **more: Any) -> Json:
    axis = {"gridcolor": GRID, "zerolinecolor": FAINT, "automargin": True, "tickfont": {"size": 12}}
    return {
        "template": {},
        "height": height,
        "font": {"family": _FONT, "size": 13, "color": INK},
        "margin": {"l": 8, "r": 16, "t": 36, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 12}},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "bordercolor": FAINT, "font": {"color": INK}, "align": "left"},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "xaxis": axis | x,
        "yaxis": axis | y,
    } | more


def titled(text: str, **more: Any) -> Json:
    """An axis."""
    return {"title": {"text": label(text, 48), "font": {"size": 12, "color": MUTED}, "standoff": 10}} | more


def named_rows(names: list[str], width: int = 32) -> Json:
    """An axis with a name at 0, 1 and so on, downwards. Names as categories would merge two nodes of one name."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": [label(name, width, 1) for name in names]}
    return ticks | {"range": [len(names) - 0.4, -0.6], "showgrid": False, "zeroline": False, "ticklabelstandoff": 6}


def label(text: str, width: int = 200, lines: int = 2) -> str:
    """Text that stays text: Plotly reads tags in a label, and in a notebook also TeX between dollars."""
    wrapped = textwrap.wrap(text, width)
    if len(wrapped) > lines:
        wrapped[lines - 1 :] = [" ".join(wrapped[lines - 1 :])[: width - 1].rstrip() + "…"]
    return "<br>".join(html.escape(line, quote=False).replace("$", "&#36;") for line in wrapped)


def hover(*lines: str) -> str:
    return "<br>".join(label(line, 60, 3) for line in lines)


def points(name: str, x: list[Any], y: list[Any], hovers: list[str], marker: Json, **more: Any) -> Json:
    trace = {"type": "scatter", "mode": "markers", "name": label(name), "x": x, "y": y, "marker": marker}
    return trace | {"hovertext": hovers, "hoverinfo": "text", "cliponaxis": False} | more


def line(x: list[Any], y: list[Any], colour: str, width: float, dash: str = "solid") -> Json:
    style = {"color": colour, "width": width, "dash": dash, "simplify": False}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip", "showlegend": False}


def note(text: str, x: float, y: float, *, size: int = 12, colour: str = INK, **more: Any) -> Json:
    """`text` comes from `label`."""
    return {"text": text, "x": x, "y": y, "showarrow": False, "font": {"size": size, "color": colour}} | more


def apart(places: list[tuple[float, float]], across: float, up: float, most: int) -> list[int]:
    """The first few places that leave room for each other's labels."""
    kept: list[int] = []
    for number, (x, y) in enumerate(places):
        if len(kept) < most and all(abs(x - places[k][0]) > across or abs(y - places[k][1]) > up for k in kept):
            kept.append(number)
    return kept


def mark_of(type: str) -> Json:
    colour, symbol = _MARKS.get(type, (MUTED, "star"))
    return {"color": colour, "symbol": symbol}
