"""A result as a notebook shows it: what a terminal would print, as tables."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from psev.app.queries.results import Result
from psev.app.report.cells import cell_text
from psev.app.report.markup import grid, paragraph, tag, written

_MOST_ROWS = 60


def as_html(result: Result) -> str:
    remarks = [paragraph(text) for text in (result.notice, *result.remarks()) if text]
    *others, last = result.tables() or [[]]
    tables = [part for rows in others if rows for part in _table(rows, len(rows))]
    tables += _table(last, getattr(result, "total", 0)) if last else [tag("p", "No rows.")]
    # The classes keep MathJax from reading a name as TeX.
    return written(tag("div", *remarks, *tables, class_="tex2jax_ignore mathjax_ignore"))


def _table(rows: list[dict[str, Any]], total: int) -> Iterator[Element]:
    names, shown = sorted(rows[0], key=lambda name: name != "rank"), rows[:_MOST_ROWS]
    cells = ([tag("td", cell_text(row.get(name)), style="white-space: pre-line") for name in names] for row in shown)
    yield grid([tag("th", name) for name in names], cells)
    if (total := max(total, len(rows))) > len(shown):
        yield paragraph(f"{len(shown):,} of {total:,} rows; see `limit`, `offset` and `to_pandas()`.")
