"""Results as plain text, for a terminal."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from psev.app.queries.results import Result

_HEADINGS = {"rank_without_patients": "rank w/o patients"}


def as_text(result: "Result", more: str) -> str:
    """`more` says how to get other pages."""
    return "\n".join(line for section in result.sections() for line in _lines(section, more))


def notes_of(result: "Result") -> list[str]:
    return [*([result.notice] if result.notice else []), *result.remarks()]


def _lines(result: "Result", more: str) -> Iterator[str]:
    tables, total = result.tables(), getattr(result, "total", 0)
    yield from notes_of(result)
    for rows in tables:
        yield from _table(rows)
    if total > (shown := len(tables[-1]) if tables else 0):
        yield f"{shown:,} of {total:,} shown; {more}."
    elif not (any(tables) or result.remarks()):
        yield "Nothing matches."


def _table(rows: list[dict[str, Any]]) -> Iterator[str]:
    """Plain columns that are never cut or wrapped, so that ids can be copied and lines searched."""
    if not rows:
        return
    names = sorted((name for name in rows[0] if name != "paths"), key=lambda name: name != "rank")
    columns = []
    for name in names:
        cells = [_HEADINGS.get(name, name.replace("_", " ")), *(_cell(row[name]) for row in rows)]
        justify = str.rjust if any(type(row[name]) in (int, float) for row in rows) else str.ljust
        width = max(map(len, cells))
        columns.append([justify(cell, width) for cell in cells])
    heading, *lines = ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))
    yield f"\n{heading}"
    for row, line in zip(rows, lines, strict=True):
        yield line
        yield from (f"        {path}" for path in row.get("paths", "").splitlines())


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.01 or not value else f"{value:.2e}"
    return "" if value is None else str(value).replace("\n", " ")
