"""A result as a notebook shows it: what a terminal would print, as tables."""

from typing import Any
from xml.etree.ElementTree import Element

from psev.app.queries.results import Result
from psev.app.report.cells import cell_text
from psev.app.report.markup import grid, paragraph, tag, written

_MOST_ROWS = 60
_SIDE_BY_SIDE = "display: flex; flex-wrap: wrap; align-items: flex-start; gap: 0 2em"
_TEXT = "text-align: left; white-space: pre-line"
_NUMBER = "text-align: right; white-space: nowrap"  # Or 5.5e-298 would break at its minus.


def as_html(result: Result) -> str:
    remarks = [paragraph(text) for text in (result.notice, *result.remarks()) if text]
    *others, last = result.tables() or [[]]
    about = tag("div", *(_table(rows, len(rows)) for rows in others if rows), style=_SIDE_BY_SIDE)
    items = _table(last, getattr(result, "total", 0)) if last else tag("p", "No rows.")
    # The classes keep MathJax from reading a name as TeX.
    return written(tag("div", *remarks, about, items, class_="tex2jax_ignore mathjax_ignore"))


def _table(rows: list[dict[str, Any]], total: int) -> Element:
    names, shown = sorted(rows[0], key=lambda name: name != "rank"), rows[:_MOST_ROWS]
    styles = {name: _TEXT if any(isinstance(row.get(name), str) for row in shown) else _NUMBER for name in names}
    cells = ([tag("td", cell_text(row.get(name)), style=styles[name]) for name in names] for row in shown)
    table = tag("div", grid([tag("th", name, style=styles[name]) for name in names], cells))
    if (total := max(total, len(rows))) > len(shown):
        remedy = "`limit` and `offset`" if total > len(rows) else "`to_pandas()`"
        table.append(paragraph(f"{len(shown):,} of {total:,} rows; see {remedy}."))
    return table
