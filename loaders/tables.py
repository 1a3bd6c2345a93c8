"""Tables as people save them, read into DuckDB as text."""

import csv
import gzip
import io
import re
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import IO, Any

import chardet
import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from psev.core.errors import InputError, StoreError
from psev.core.identifiers import did_you_mean, fold

MAX_LINES_ABOVE_HEADER = 1000
MAX_LINE_BYTES = 2_000_000
_SEPARATORS = "\t,;|"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_LOOKS_LIKE_DATA = re.compile(r"^\d|\d{3}|\d\.\d|^[A-Z]\d\d|\d.*[a-z].*\d", re.IGNORECASE)
_TABLE_NUMBERS = count()


@dataclass(frozen=True)
class LeftOut:
    """Rows, or cells, that a reader could not use."""

    path: Path
    what: str
    count: int
    first_row: int | None = None


@dataclass(frozen=True)
class _Text:
    """A private UTF-8 copy of a text file, with one kind of line end."""

    path: Path
    separator: str
    header_line: int


class Reader:
    """One load's scratch database, and its account of what was read and what was left out."""

    def __init__(self, db: duckdb.DuckDBPyConnection, scratch: Path) -> None:
        self.db = db
        self.scratch = scratch
        self.paths: list[Path] = []
        self.left_out: list[LeftOut] = []

    def open(self, path: Path, is_wanted: Callable[[str], bool]) -> "Table":
        """The header is the first line with the most wanted names; titles above it are passed over."""
        self.paths.append(path)
        name = f"table_{next(_TABLE_NUMBERS)}"
        try:
            with path.open("rb") as file:
                magic = file.read(4)
            if magic == b"PAR1":
                return Table(self, path, name, pq.read_schema(path).names, None)
            copy = self.scratch / name
            with gzip.open(path) if magic[:2] == b"\x1f\x8b" else path.open("rb") as file:
                _copy_as_utf8(path, file, copy)
        except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
            cause = getattr(error, "strerror", None) or "the file is damaged or cut short"
            raise InputError.at(
                path, f"{cause}.", "Check the file, and its path in psev.toml, which is relative to that file."
            ) from None
        header, text = _find_header(path, copy, is_wanted)
        return Table(self, path, name, header, text)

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
        "temp_directory": str(scratch / "spill"),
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
    text: _Text | None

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
        if self.text and any(_LOOKS_LIKE_DATA.search(name) for name in names):
            cause = f"there is no column '{column}', and the first row may be data rather than a header."
            return self.error(cause, remedy)
        cause = f"there is no column '{column}'. The columns are: {', '.join(names[:60])}."
        return self.error(cause, did_you_mean(column, names) + remedy)

    def read(self, columns: Mapping[str, int | None]) -> None:
        """Read the columns at these positions, trimmed, under these names. Empty cells are null."""
        cells = (
            "NULL::VARCHAR" if position is None else f"nullif(trim(c{position}::VARCHAR), '')"
            for position in columns.values()
        )
        selected = ", ".join(f'{cell} AS "{name}"' for cell, name in zip(cells, columns, strict=True))
        names = [f"c{position}" for position in range(len(self.header))]
        create = f"CREATE TABLE {self.name} AS SELECT {selected} FROM"
        try:
            if self.text:
                self._read_text(self.text, create, names)
            else:
                source = f"read_parquet($1, hive_partitioning = false) AS file({', '.join(names)})"
                self.reader.db.execute(f"{create} {source}", [literal_glob(self.path)])
        except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
            raise self._malformed(str(error)) from None
        if not self.count_where(" OR ".join(f'"{name}" IS NOT NULL' for name in columns))[0]:
            raise self.error("the table has no rows.", "Export it again, or take it out of psev.toml.")

    def _read_text(self, text: _Text, create: str, names: list[str]) -> None:
        query = f"""{create} read_csv($1, columns = $2, delim = $3, skip = $4, parallel = $5, header = true,
            auto_detect = false, quote = '"', escape = '"', null_padding = true, hive_partitioning = false,
            max_line_size = {MAX_LINE_BYTES})"""
        types = dict.fromkeys(names, "VARCHAR")
        options = [literal_glob(text.path), types, text.separator, text.header_line - 1]
        try:
            self.reader.db.execute(query, [*options, True])
        except duckdb.Error as error:
            # Only the serial scanner takes both short rows and line breaks inside quotes.
            if "parallel=false" not in str(error):
                raise
            self.reader.db.execute(query, [*options, False])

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
            self.reader.left_out.append(LeftOut(self.path, what, total, self._row_number(first)))

    def error(self, cause: str, remedy: str, rowid: int | None = None) -> InputError:
        return InputError.at(self.path, cause, remedy, row=self._row_number(rowid))

    def _row_number(self, rowid: int | None) -> int | None:
        if rowid is None or self.text is None:
            return None if rowid is None else rowid + 1
        # DuckDB passes over empty lines, which an editor counts.
        csv.field_size_limit(MAX_LINE_BYTES)
        with self.text.path.open(encoding="utf-8") as file:
            lines = islice(file, self.text.header_line, None)
            records = csv.reader(lines, delimiter=self.text.separator, skipinitialspace=True)
            next(islice(filter(None, records), rowid, None), None)
            return self.text.header_line + records.line_num


def named(*columns: str) -> Callable[[str], bool]:
    """Whether a header cell is one of these."""
    folded = {fold(column) for column in columns}
    return lambda cell: fold(cell) in folded


def literal_glob(path: Path) -> str:
    """DuckDB takes every path as a pattern; this one matches only itself."""
    return re.sub(r"([*?\[])", r"[\1]", str(path))


def _copy_as_utf8(path: Path, file: IO[bytes] | gzip.GzipFile, copy: Path) -> None:
    detected = chardet.detect(file.read(1 << 16), include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    if detected["encoding"] is None:
        raise InputError.at(path, "this is not a table.", "Save it as CSV, TSV (either with gzip) or Parquet.")
    file.seek(0)
    with copy.open("w", encoding="utf-8", newline="") as out:
        shutil.copyfileobj(io.TextIOWrapper(file, detected["encoding"], "backslashreplace"), out, 1 << 20)


def _find_header(path: Path, copy: Path, is_wanted: Callable[[str], bool]) -> tuple[list[str], _Text]:
    with copy.open(encoding="utf-8") as file:
        lines = file.read(MAX_LINE_BYTES).split("\n")[: MAX_LINES_ABOVE_HEADER + 1]
    csv.field_size_limit(MAX_LINE_BYTES)
    candidates = [
        ([cell.strip() for cell in cells], _Text(copy, separator, number))
        for number, line in enumerate(lines, start=1)
        if line.strip()
        for separator in _SEPARATORS
        if separator in line or separator == ","
        for cells in csv.reader([line], delimiter=separator, skipinitialspace=True)
    ]
    if not candidates:
        raise InputError.at(path, "the file is empty.", "Export it again, or take it out of psev.toml.")

    def merit(candidate: tuple[list[str], _Text]) -> tuple[int, bool]:
        cells = set(filter(None, candidate[0]))
        return sum(map(is_wanted, cells)), len(cells) > 1 and not candidate[0][0].startswith("#")

    return max(candidates, key=merit)
