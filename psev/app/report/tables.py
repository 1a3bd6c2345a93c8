"""A report's tables. They read as the explorer's do."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any
from xml.etree.ElementTree import Element

from psev.app.figures.words import edge_in_words, type_in_words
from psev.app.report.cells import aligned, cell_text, p_value, percent
from psev.app.report.columns import TABLES, Column, Kind
from psev.app.report.markup import grid, tag

_NUMBERS = ("count", "number", "p", "bar", "percent")


def table(name: str, items: Sequence[Any]) -> Element:
    """Only the named columns are written, whatever else the items hold."""
    if not items:
        return tag("p", "Nothing to show.", class_="empty")
    columns = [each for each in TABLES[name] if each.kind != "text" or any(map(attrgetter(each.key), items))]
    headings = [tag("th", column.heading, scope="col", class_=_class(column)) for column in columns]
    rows = zip(*(_cells(column, items) for column in columns), strict=True)
    meanings = (part for each in columns if each.meaning for part in (tag("dt", each.heading), tag("dd", each.meaning)))
    key = tag("details", tag("summary", "What the columns mean"), tag("dl", *meanings))
    return tag("div", tag("div", grid(headings, rows), class_="scroll"), key)


def _class(column: Column) -> str:
    return "number" if column.kind in _NUMBERS else column.kind


def _cells(column: Column, items: Sequence[Any]) -> list[Element]:
    values = list(map(attrgetter(column.key), items))
    largest = max(abs(value or 0) for value in values) if column.kind == "bar" else 0
    return [tag("td", _content(column.kind, value, largest), class_=_class(column)) for value in values]


def _content(kind: Kind, value: Any, largest: float) -> Element | str:
    if value is None:
        return "\N{EN DASH}" * (kind in _NUMBERS)
    match kind:
        case "links":
            words = ", ".join(dict.fromkeys(map(edge_in_words, value)))
            return tag("span", words or "no link", class_="known" if words else "new")
        case "type":
            return type_in_words(value).capitalize()
        case "bar":
            return aligned(value, largest)
        case "percent":
            return percent(value)
        case "p":
            return p_value(value)
        case _:
            return cell_text(value)
