"""An opened file: its columns by name, its rows in DuckDB, and errors that point to one of them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from psev.core.errors import InputError
from psev.core.identifiers import did_you_mean, fold
from psev.loaders.tables.database import literal_glob
from psev.loaders.tables.text import Text, malformed

if TYPE_CHECKING:
    from psev.loaders.tables.reader import Reader

_LOOKS_LIKE_DATA = re.compile(r"^\d|\d{3}|\d\.\d|^[A-Z]\d\d|\d.*[a-z].*\d", re.IGNORECASE)
_HEADER_WORD = re.compile(
    r"(?<![a-z])(id|person|patient|subject|mrn|code|icd|dx|diagnosis|date|source|target)(id|s)?(?![a-z])", re.IGNORECASE
)


@dataclass(frozen=True)
class LeftOut:
    """Rows, or cells, that a reader could not use."""

    path: Path
    what: str
    count: int
    first_row: int | None = None


@dataclass(frozen=True)
class Table:
    """An opened file. After `read`, the DuckDB table `name` holds its rows, in order of `rowid`."""

    reader: "Reader"
    path: Path
    name: str
    header: list[str]
    text: Text | None
    numeric: frozenset[int] = frozenset()
    """The columns that the file stores as numbers, which keep no leading or trailing zeros."""
    parquet: Path | None = None
    is_ascii: bool = False

    def find(self, *columns: str) -> int | None:
        """The position of the first of these that it has. Letter case, spaces and punctuation do not matter."""
        for column in columns:
            if len(found := self._positions.get(fold(column), [])) > 1:
                raise self.error(f"several columns are called '{column}'.", "Rename all but one.")
            if found:
                return found[0]
        return None

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.header):
            positions.setdefault(fold(name), []).append(position)
        return positions

    def require(self, column: str, remedy: str) -> int:
        position = self.find(column)
        if position is None:
            raise self.missing(column, remedy)
        return position

    def missing(self, column: str, remedy: str) -> InputError:
        names = [name for name in self.header if name]
        # Without a header the first row is somebody's record, which no message may repeat.
        is_header = any(map(_HEADER_WORD.search, names)) and not any(map(_LOOKS_LIKE_DATA.search, names))
        if self.text and not is_header:
            cause = f"there is no column '{column}', and the first row may be data rather than a header."
            return self.error(cause, remedy)
        cause = f"there is no column '{column}'. The columns are: {', '.join(names[:60])}."
        return self.error(cause, did_you_mean(column, names) + remedy)

    def read(self, columns: Mapping[str, int | None], *, may_be_empty: bool = False) -> None:
        """Read the columns at these positions, trimmed, under these names. Empty cells are null."""
        cells = map(self._cell, columns.values())
        selected = ", ".join(f'{cell} AS "{name}"' for cell, name in zip(cells, columns, strict=True))
        names = [f"c{position}" for position in range(len(self.header))]
        create = f"CREATE TABLE {self.name} AS SELECT {selected} FROM"
        try:
            if self.text:
                self.text.scan(self.reader.db, self.path, create, names)
            else:
                source = f"read_parquet($1, hive_partitioning = false) AS file({', '.join(names)})"
                self.reader.db.execute(f"{create} {source}", [literal_glob(self.parquet or self.path)])
        except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
            raise malformed(self.path, str(error)) from None
        is_filled = " OR ".join(f'"{name}" IS NOT NULL' for name in columns)
        if not (may_be_empty or self.reader.db.execute(f"FROM {self.name} WHERE {is_filled} LIMIT 1").fetchall()):
            raise self.error("the table has no rows.", "Export it again, or take it out of psev.toml.")

    def _cell(self, position: int | None) -> str:
        if position is None:
            return "NULL::VARCHAR"
        cell = f"c{position}::VARCHAR"
        if self.parquet and position in self.numeric:
            # 389.0 would pass for another code than 389.
            return f"CASE WHEN suffix({cell}, '.0') THEN left({cell}, -2) ELSE {cell} END"
        trimmed = f"nullif(trim({cell}), '')"
        if self.is_ascii:
            # In plain ASCII there is one kind of space, and looking for it is quicker than trimming.
            return f"CASE WHEN prefix({cell}, ' ') OR suffix({cell}, ' ') THEN {trimmed} ELSE {cell} END"
        return trimmed

    def add_columns(self, expressions: str) -> None:
        """Rewrites the table, in order: an UPDATE of every row would have to fit in memory."""
        self.reader.db.execute(f"CREATE OR REPLACE TABLE {self.name} AS SELECT *, {expressions} FROM {self.name}")

    def count_where(self, condition: str) -> tuple[int, int | None]:
        """How many rows meet an SQL condition, and the `rowid` of the first."""
        total, first = self.reader.one(f"SELECT count(*), min(rowid) FROM {self.name} WHERE {condition}")
        return total, first

    def refuse(self, condition: str, cause: str, remedy: str) -> None:
        total, first = self.count_where(condition)
        if total:
            raise self.error(cause, remedy, first)

    def report(self, condition: str, what: str) -> None:
        total, first = self.count_where(condition)
        if total:
            self.leave_out(what, total, first)

    def leave_out(self, what: str, total: int, first: int | None) -> None:
        self.reader.left_out.append(LeftOut(self.path, what, total, self._row_number(first)))

    def error(self, cause: str, remedy: str, rowid: int | None = None) -> InputError:
        return InputError.at(self.path, cause, remedy, row=self._row_number(rowid))

    def _row_number(self, rowid: int | None) -> int | None:
        if rowid is None or self.text is None:
            # Rows that a reader made, with no file behind them, have no number.
            return None if rowid is None or self.parquet is None else rowid + 1
        return next((line for line, _ in islice(self.text.records(), rowid, None)), None)


def named(*columns: str) -> Callable[[str], bool]:
    """Whether a header cell is one of these."""
    folded = {fold(column) for column in columns}
    return lambda cell: fold(cell) in folded
