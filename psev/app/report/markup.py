"""HTML from elements, so that text can only ever be text."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

STYLE = Path(__file__).with_name("page.css")


def tag(name: str, /, *children: Element | str | None, **attributes: str) -> Element:
    """`class_` is `class`, and `data_plot` is `data-plot`."""
    element = Element(name, {key.rstrip("_").replace("_", "-"): value for key, value in attributes.items()})
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + (child or "")
        else:
            element.text = (element.text or "") + (child or "")
    return element


def paragraph(text: str, **attributes: str) -> Element:
    """Messages have commands and settings between backticks."""
    parts = enumerate(re.split("`([^`]+)`", text))
    return tag("p", *(tag("code", part) if place % 2 else part for place, part in parts), **attributes)


def grid(headings: Sequence[Element], rows: Iterable[Iterable[Element]]) -> Element:
    return tag("table", tag("thead", tag("tr", *headings)), tag("tbody", *(tag("tr", *row) for row in rows)))


def written(element: Element) -> str:
    return tostring(element, encoding="unicode", method="html")
