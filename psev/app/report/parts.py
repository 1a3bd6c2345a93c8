"""The tables and figures of a report, and the file around them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import orjson

from psev.app.figures import figures_of
from psev.app.figures.plot import edge_in_words
from psev.app.figures.script import content_policy, hash_source, plotly_script
from psev.app.queries.results import Result
from psev.app.report.columns import TABLES, Column
from psev.app.report.markup import STYLE, cell_text, grid, tag, written

_NUMBERS = ("count", "number", "bar", "percent")


def document(title: str, body: Iterable[Element]) -> str:
    """Its policy allows no request, so opening it tells nobody anything."""
    files = (STYLE, plotly_script(), Path(__file__).with_name("draw.js"))
    style, *scripts = (path.read_text(encoding="utf-8") for path in files)
    policy = content_policy(scripts=" ".join(map(hash_source, scripts)), styles=hash_source(style))
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", style),
    )
    content = tag("body", tag("main", *body), *(tag("script", script) for script in scripts))
    # What a kind of table's columns mean is spelt out under the first of that kind.
    for key in {"".join(each.itertext()): each for each in reversed(list(content.iter("details")))}.values():
        key.set("open", "")
    return "<!doctype html>\n" + written(tag("html", tag("head", *head), content, lang="en"))


def card(title: str, *children: Element | None) -> Element:
    return tag("section", tag("h2", title), *children, class_="card")


def remarks(*texts: str | None) -> Iterator[Element]:
    return (tag("p", text, class_="muted") for text in texts if text)


def figures(result: Result, *only: str) -> Iterator[Element]:
    for plot in figures_of(result).items:
        if not only or plot.id in only:
            drawing = tag("div", data_plot=orjson.dumps(plot).decode(), role="img", aria_label=plot.title)
            parts = tag("div", drawing, class_="scroll"), tag("figcaption", plot.caption)
            yield tag("figure", tag("h3", plot.title), *parts)


def table(name: str, items: Sequence[Any]) -> Element:
    """Only the named columns are written, whatever else the items hold."""
    if not items:
        return tag("p", "Nothing to show.", class_="empty")
    columns = TABLES[name]
    headings = [tag("th", column.heading, scope="col", class_=_class(column)) for column in columns]
    rows = ([tag("td", _content(column, item), class_=_class(column)) for column in columns] for item in items)
    meanings = (part for each in columns if each.meaning for part in (tag("dt", each.heading), tag("dd", each.meaning)))
    key = tag("details", tag("summary", "What the columns mean"), tag("dl", *meanings))
    return tag("div", tag("div", grid(headings, rows), class_="scroll"), key, class_="table")


def _class(column: Column) -> str:
    return "number" if column.kind in _NUMBERS else column.kind


def _content(column: Column, item: Any) -> Element | str:
    value: Any = reduce(getattr, column.key.split("."), item)
    if column.kind == "links":
        words = ", ".join(dict.fromkeys(map(edge_in_words, value)))
        return tag("span", words or "no link", class_="known" if words else "new")
    if value is None:
        return "\N{EN DASH}" * (column.kind in _NUMBERS)
    return f"{cell_text(100 * value)}%" if column.kind == "percent" else cell_text(value)
