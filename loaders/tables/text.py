"""A table in a text file: its separator, its header and its rows."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import duckdb

from psev.core.errors import InputError
from psev.loaders.tables.database import literal_glob

MAX_LINES_ABOVE_HEADER = 1000
MAX_LINE_BYTES = 2_000_000
SEPARATORS = "\t,;|"


@dataclass(frozen=True)
class Text:
    """UTF-8 with one kind of line end: a private copy, or the user's own file. Never write to it."""

    path: Path
    separator: str
    header_line: int
    quote: str = '"'

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with the number of its last line. DuckDB passes over empty lines, which an editor counts."""
        csv.field_size_limit(MAX_LINE_BYTES)
        with self.path.open(encoding="utf-8") as file:
            rows = csv.reader(islice(file, self.header_line, None), delimiter=self.separator, skipinitialspace=True)
            yield from ((self.header_line + rows.line_num, cells) for cells in rows if cells)

    def ends_within_row(self, columns: int) -> bool:
        """Whether a last line with no end has some of the cells that the one before it has, but not all."""
        with self.path.open("rb") as file:
            file.seek(max(0, self.path.stat().st_size - MAX_LINE_BYTES))
            *before, last = (line.count(self.separator.encode()) + 1 for line in file.read().rsplit(b"\n", 2)[-2:])
        return before == [columns] and 1 < last < columns

    def scan(self, db: duckdb.DuckDBPyConnection, shown_as: Path, select: str, names: list[str]) -> None:
        """Run a statement that ends in FROM on the rows, whose cells are texts under these names."""
        query = f"""{select} read_csv($1, columns = $2, delim = $3, skip = $4, parallel = $5, header = true,
            auto_detect = false, quote = '{self.quote}', escape = '{self.quote}', null_padding = true,
            hive_partitioning = false, compression = 'none', max_line_size = {MAX_LINE_BYTES})"""
        options = [literal_glob(self.path), dict.fromkeys(names, "VARCHAR"), self.separator, self.header_line - 1]
        try:
            db.execute(query, [*options, True])
        except duckdb.Error as error:
            # Only the serial scanner takes both short rows and line breaks inside quotes.
            if "parallel=false" not in str(error):
                raise
            db.execute(query, [*options, False])
            _refuse_swallowed_rows(shown_as, self, len(names))


def malformed(path: Path, message: str) -> InputError:
    """DuckDB's own message quotes the row, so only its line number and its kind are passed on."""
    if "Expected Number of Columns" in message:
        cause, remedy = "the row has more cells than the header.", "Put cells that hold the separator in double quotes."
    elif "unterminated quote" in message:
        cause, remedy = "a double quote is not closed.", "Close it, or double it if it is part of the text."
    else:
        cause, remedy = f"the table is damaged, or has a row of over {MAX_LINE_BYTES:,} bytes.", "Export it again."
    return InputError.at(path, cause, remedy, row=line_in(message))


def line_in(message: str) -> int | None:
    """The line of a file that an error of DuckDB's is about."""
    line = re.search(r"Error on Line: (\d+)", message)
    return int(line[1]) if line else None


def empty_file(path: Path) -> InputError:
    return InputError.at(path, "the file is empty.", "Export it again, or take it out of psev.toml.")


def find_header(path: Path, copy: Path, is_wanted: Callable[[str], bool], separators: str) -> tuple[list[str], Text]:
    with copy.open(encoding="utf-8") as file:
        lines = file.read(MAX_LINE_BYTES).split("\n")[: MAX_LINES_ABOVE_HEADER + 1]
    csv.field_size_limit(MAX_LINE_BYTES)
    candidates = [
        ([cell.strip() for cell in cells], Text(copy, separator, number))
        for number, line in enumerate(lines, start=1)
        if line.strip()
        for separator in separators
        if separator in line or separator == ","
        for cells in csv.reader([line], delimiter=separator, skipinitialspace=True)
    ]
    if not candidates:
        raise empty_file(path)

    def merit(candidate: tuple[list[str], Text]) -> tuple[int, bool]:
        cells = set(filter(None, candidate[0]))
        return sum(map(is_wanted, cells)), len(cells) > 1 and not candidate[0][0].startswith("#")

    header, text = max(candidates, key=merit)
    # R's write.table numbers the rows in a first column that has no header.
    rows = csv.reader(lines[text.header_line : text.header_line + 2], delimiter=text.separator)
    first_rows = [(cells[0], len(cells), bool(cells[-1])) for cells in rows if cells]
    has_row_names = first_rows == [(number, len(header) + 1, True) for number in "12"]
    return [""] * has_row_names + header, text


def _refuse_swallowed_rows(path: Path, text: Text, columns: int) -> None:
    """Two stray quotes make one cell of all the rows between them, which is valid CSV."""
    separators = columns - 1
    for line, cells in text.records():
        for cell in cells:
            breaks = cell.count("\n")
            if (
                min(breaks, separators) > 1
                and cell.count(text.separator) == breaks * separators
                and all(inner.count(text.separator) == separators for inner in cell.split("\n")[1:-1])
            ):
                cause = "a double quote opens a cell that takes in the rows below it."
                raise InputError.at(path, cause, "Delete it, or double it.", row=line - breaks)
