"""Opening the tables that describe a graph."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from psev.core.errors import InputError
from psev.loaders.tables import Reader, Table, named


def public_file(sources: Path, name: str, need: str, otherwise: str) -> Path:
    if not (sources / name).is_file():
        raise InputError(
            f"{need}, but {sources / name} does not exist.",
            f"Run `psev fetch`, set PSEV_SOURCES (or `sources` in psev.toml) to a folder that it filled, {otherwise}.",
        )
    return sources / name


def read_table(
    reader: Reader, path: Path, required: Mapping[str, str], optional: Mapping[str, str] = {}, *, quoted: bool = True
) -> Table:
    """Reads columns, given as {our name: header}. Without `quoted`, quotes between tabs enclose nothing."""
    table = reader.open(path, named(*required.values(), *optional.values()))
    remedy = f"This file needs a header with the columns {', '.join(required.values())}."
    columns: dict[str, int | None] = {name: table.require(header, remedy) for name, header in required.items()}
    columns |= {name: table.find(header) for name, header in optional.items()}
    if not quoted and table.text and table.text.separator == "\t":
        copy = _without_quotes(table.text.path, reader.scratch / f"{table.name}-unquoted")
        table = replace(table, text=replace(table.text, path=copy))
    table.read(columns)
    return table


def add_columns(table: Table, expressions: str) -> None:
    """Rewrites the table, in order: an UPDATE of every row would have to fit in memory."""
    table.reader.db.execute(f"CREATE OR REPLACE TABLE {table.name} AS SELECT *, {expressions} FROM {table.name}")


def _without_quotes(path: Path, copy: Path) -> Path:
    """A quote that is never closed would swallow the rows below it."""
    with path.open("rb") as file, copy.open("wb") as out:
        while block := file.read(1 << 20):
            out.write(block.replace(b'"', b" "))
    return copy
