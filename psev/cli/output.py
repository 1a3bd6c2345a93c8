"""Results to standard output; everything else to standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from psev.core.progress import Advance, Progress

if TYPE_CHECKING:
    from psev.app.queries.results import Result

_HEADINGS = {"rank_without_patients": "rank w/o patients"}


def say(text: str) -> None:
    print(_printable(text), file=sys.stderr, flush=True)


def show(result: "Result", format: str) -> None:
    if format == "table":
        for section in result.sections():
            _show_tables(section)
        return
    sys.stdout.buffer.write(result.to_json() + b"\n" if format == "json" else result.to_csv().encode())
    if format == "csv":
        say("\n".join(_notes(result)))


def _notes(result: "Result") -> list[str]:
    return [*([result.notice] if result.notice else []), *result.remarks()]


def _show_tables(result: "Result") -> None:
    tables, total = result.tables(), getattr(result, "total", 0)
    rows = tables[-1] if tables else []
    more = [f"{len(rows):,} of {total:,} shown; see --limit and --offset."] if total > len(rows) else []
    text = _printable("\n".join([*_notes(result), *(line for table in tables for line in _table(table)), *more]))
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)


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


def _printable(text: str) -> str:
    """A name must not be able to send commands to the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


class Bars(Progress):
    """A bar for each stage on a terminal, and a line for each elsewhere."""

    @contextmanager
    def show(self, name: str, total: int | None) -> Iterator[Advance]:
        from rich import progress
        from rich.console import Console

        console = Console(stderr=True)
        if not console.is_terminal:
            say(f"{name}...")
        columns = (progress.TextColumn("{task.description:<30}"), progress.BarColumn(), progress.TimeElapsedColumn())
        with progress.Progress(*columns, console=console, disable=not console.is_terminal) as bars:
            task = bars.add_task(name, total=total)
            yield lambda amount: bars.advance(task, amount)
            bars.update(task, total=1, completed=1)
