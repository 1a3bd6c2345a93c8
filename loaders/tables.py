"""Tables as people save them, read into DuckDB as text."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from psev.core.errors import InputError, StoreError
from psev.core.identifiers import did_you_mean, fold
from psev.loaders.conversions import copy_as_utf8, copy_sas, copy_sheets, is_plain_text, is_sas, is_workbook
from psev.loaders.text_files import MAX_LINE_BYTES, SEPARATORS, Text, empty_file, find_header, refuse_swallowed_rows

_LOOKS_LIKE_DATA = re.compile(r"^\d|\d{3}|\d\.\d|^[A-Z]\d\d|\d.*[a-z].*\d", re.IGNORECASE)
_HEADER_WORD = re.compile(
    r"(?<![a-z])(id|person|patient|subject|mrn|code|icd|dx|diagnosis|date|source|target)(id|s)?(?![a-z])", re.IGNORECASE
)
_TABLE_NUMBERS = count()


@dataclass(frozen=True)
class LeftOut:
    """Rows, or cells, that a reader could not use."""

    path: Path
    what: str
    count: int
    first_row: int | None = None


class Reader:
    """One load's scratch database, and its account of what was read and what was left out."""

    def __init__(self, db: duckdb.DuckDBPyConnection, scratch: Path) -> None:
        self.db = db
        self.scratch = scratch
        self.paths: list[Path] = []
        self.left_out: list[LeftOut] = []

    def open(self, path: Path, is_wanted: Callable[[str], bool], sheet: str | None = None) -> "Table":
        """The header is the first line with the most wanted names; titles above it are passed over."""
        self.paths.append(path)
        name = f"table_{next(_TABLE_NUMBERS)}"
        copy = self.scratch / name
        with opened(path) as file:
            start = file.read(32)
            file.seek(0)
            if start.startswith(b"PAR1"):
                return self._open_parquet(path, name, path)
            if is_sas(start):
                copy_sas(path, file, copy)
                return self._open_parquet(path, name, copy)
            if is_workbook(start):
                return self._open_workbook(path, name, is_wanted, sheet)
            if is_plain_text(file):
                copy = path
            else:
                copy_as_utf8(path, file, copy)
        return Table(self, path, name, *find_header(path, copy, is_wanted, SEPARATORS))

    def _open_parquet(self, path: Path, name: str, parquet: Path) -> "Table":
        schema = pq.read_schema(parquet)
        is_number = (pa.types.is_integer, pa.types.is_floating)
        numeric = frozenset(index for index, kind in enumerate(schema.types) if any(test(kind) for test in is_number))
        return Table(self, path, name, schema.names, None, numeric, parquet)

    def _open_workbook(self, path: Path, name: str, is_wanted: Callable[[str], bool], sheet: str | None) -> "Table":
        tables = {
            each.name: Table(self, path, name, *find_header(path, each.copy, is_wanted, ","), each.numeric)
            for each in copy_sheets(path, self.scratch / name, sheet)
        }
        merits = {title: sum(map(is_wanted, set(table.header))) for title, table in tables.items()}
        best = [title for title, merit in merits.items() if merit == max(merits.values())]
        if not best:
            raise empty_file(path)
        if len(best) > 1 and merits[best[0]]:
            remedy = f'Give each its own [[ehr]] in psev.toml, with its name: sheet = "{best[0]}".'
            raise InputError.at(path, f"{len(best)} sheets have the same columns.", remedy)
        return tables[best[0]]

    def one(self, query: str, parameters: object = None) -> tuple[Any, ...]:
        """The one row of a query that aggregates."""
        (row,) = self.db.execute(query, parameters).fetchall()
        return row


@contextmanager
def connect(scratch: Path, database: str = ":memory:") -> Iterator[duckdb.DuckDBPyConnection]:
    """DuckDB that downloads nothing, prints nothing and spills only into `scratch`."""
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "memory_limit": "2GB",
        "temp_directory": str(scratch / f"spill-{uuid4().hex}"),  # Several processes can share the scratch folder.
    }
    with duckdb.connect(database, config=config) as db:
        db.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
        try:
            yield db
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            cause = str(error).splitlines()[0]
            raise StoreError(f"{cause}.", f"Free some memory, or space on the disk of {scratch}.") from None


@dataclass(frozen=True)
class Table:
    """An opened file. After `read`, the DuckDB table `name` holds its rows, in order of `rowid`."""

    reader: Reader
    path: Path
    name: str
    header: list[str]
    text: Text | None
    numeric: frozenset[int] = frozenset()
    """The columns that the file stores as numbers, which keep no leading or trailing zeros."""
    parquet: Path | None = None

    def find(self, column: str) -> int | None:
        """A column's position. Letter case, spaces and punctuation do not matter."""
        found = [index for index, name in enumerate(self.header) if fold(name) == fold(column)]
        if len(found) > 1:
            raise self.error(f"several columns are called '{column}'.", "Rename all but one.")
        return found[0] if found else None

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
                self._read_text(self.text, create, names)
            else:
                source = f"read_parquet($1, hive_partitioning = false) AS file({', '.join(names)})"
                self.reader.db.execute(f"{create} {source}", [literal_glob(self.parquet or self.path)])
        except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
            raise self._malformed(str(error)) from None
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
        if self.text and self.text.path == self.path:
            # In plain ASCII there is one kind of space, and looking for it is quicker than trimming.
            return f"CASE WHEN prefix({cell}, ' ') OR suffix({cell}, ' ') THEN {trimmed} ELSE {cell} END"
        return trimmed

    def _read_text(self, text: Text, create: str, names: list[str]) -> None:
        query = f"""{create} read_csv($1, columns = $2, delim = $3, skip = $4, parallel = $5, header = true,
            auto_detect = false, quote = '{text.quote}', escape = '{text.quote}', null_padding = true,
            hive_partitioning = false, compression = 'none', max_line_size = {MAX_LINE_BYTES})"""
        types = dict.fromkeys(names, "VARCHAR")
        options = [literal_glob(text.path), types, text.separator, text.header_line - 1]
        try:
            self.reader.db.execute(query, [*options, True])
        except duckdb.Error as error:
            # Only the serial scanner takes both short rows and line breaks inside quotes.
            if "parallel=false" not in str(error):
                raise
            self.reader.db.execute(query, [*options, False])
            refuse_swallowed_rows(self.path, text, len(self.header))

    def _malformed(self, message: str) -> InputError:
        # DuckDB's own message quotes the row, so only its line number and its kind are passed on.
        line = re.search(r"Error on Line: (\d+)", message)
        if "Expected Number of Columns" in message:
            cause = "the row has more cells than the header."
            remedy = "Put cells that hold the separator in double quotes."
        elif "unterminated quote" in message:
            cause, remedy = "a double quote is not closed.", "Close it, or double it if it is part of the text."
        else:
            cause = f"the table is damaged, or has a row of over {MAX_LINE_BYTES:,} bytes."
            remedy = "Export it again."
        return InputError.at(self.path, cause, remedy, row=int(line[1]) if line else None)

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


def literal_glob(path: Path) -> str:
    """DuckDB takes every path as a pattern; this one matches only itself."""
    return re.sub(r"([*?\[])", r"[\1]", str(path))


@contextmanager
def opened(path: Path, shown_as: Path | None = None) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """A file's bytes, unpacked if it is gzip. Failures to read them become an InputError."""
    try:
        with path.open("rb") as file:
            is_packed = file.peek(2).startswith(b"\x1f\x8b")
            yield gzip.GzipFile(fileobj=file) if is_packed else file
    except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or "the file is damaged or cut short"
        remedy = "Check the file, and its path in psev.toml, which is relative to that file."
        raise InputError.at(shown_as or path, f"{cause}.", remedy) from None
