"""Reading a table whose columns have known names."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal

from psev.loaders.tables.reader import Reader
from psev.loaders.tables.table import Table, named

Columns = str | Mapping[str, str]
"""Our name for each column, and its header: {"unit": "unit|units"} reads whichever the file has.

A text such as "code unit|units" calls each column by its first header.
"""

Quotes = Literal["enclose", "letters", "spaces"]
"""What double quotes are in a tab-separated file. Some publishers quote nothing, and never close a quote."""


def headers_of(columns: Columns) -> dict[str, list[str]]:
    if isinstance(columns, str):
        columns = {column.partition("|")[0]: column for column in columns.split()}
    return {name: headers.split("|") for name, headers in columns.items()}


def read_table(
    reader: Reader,
    path: Path,
    required: Columns,
    optional: Columns = "",
    *,
    remedy: str | None = None,
    quotes: Quotes = "enclose",
    may_be_empty: bool = False,
) -> Table:
    """An optional column that the file lacks is null. `remedy` is for a required one."""
    needed = headers_of(required)
    wanted = needed | headers_of(optional)
    table = reader.open(path, named(*(header for headers in wanted.values() for header in headers)))
    positions = {name: table.find(*headers) for name, headers in wanted.items()}
    for name, headers in needed.items():
        if positions[name] is None:
            listed = ", ".join(" or ".join(each) for each in needed.values())
            raise table.missing(
                "' or '".join(headers), remedy or f"This file needs a header with the columns {listed}."
            )
    if (text := table.text) and text.separator == "\t":
        if quotes == "letters":
            table = replace(table, text=replace(text, quote=""))
        elif quotes == "spaces":
            copy = _without_quotes(text.path, reader.scratch / f"{table.name}-unquoted")
            table = replace(table, text=replace(text, path=copy))
    table.read(positions, may_be_empty=may_be_empty)
    return table


def _without_quotes(path: Path, copy: Path) -> Path:
    with path.open("rb") as file, copy.open("wb") as out:
        while block := file.read(1 << 20):
            out.write(block.replace(b'"', b" "))
    return copy
