"""The blocks that a report is made of."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import orjson

from psev.app.figures import figures_of
from psev.app.queries.results import Result
from psev.app.report.markup import paragraph, tag


def card(title: str, *children: Element) -> Element:
    return tag("section", tag("h2", title), *children, class_="card")


def remarks(*texts: str | None) -> Iterator[Element]:
    return (paragraph(text, class_="muted") for text in texts if text)


def figures(result: Result, *only: str) -> Iterator[Element]:
    for plot in figures_of(result).items:
        if not only or plot.id in only:
            drawing = tag("div", data_plot=orjson.dumps(plot).decode(), role="img", aria_label=plot.title)
            parts = tag("div", drawing, class_="scroll"), tag("figcaption", plot.caption)
            yield tag("figure", tag("h3", plot.title), *parts)
