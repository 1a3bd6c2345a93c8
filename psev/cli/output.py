"""Results to standard output; everything else to standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from psev.app.queries.text import as_text, notes_of
from psev.core.progress import Advance, Progress

if TYPE_CHECKING:
    from psev.app.queries.results import Result


def say(text: str) -> None:
    print(_printable(text), file=sys.stderr, flush=True)


def show(result: "Result", format: str) -> None:
    if format == "table":
        text = _printable(as_text(result, "see --limit and --offset"))
        print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)
        return
    sys.stdout.buffer.write(result.to_json() + b"\n" if format == "json" else result.to_csv().encode())
    if format == "csv":
        say("\n".join(notes_of(result)))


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
