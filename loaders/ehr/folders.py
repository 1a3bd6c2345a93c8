"""The files of an extract, and its tables by name."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from psev.core.errors import InputError
from psev.loaders.tables import Reader, Table, read_table
from psev.loaders.tables.columns import Quotes, headers_of

MAX_DEPTH = 4
MAX_FILES = 1_000_000
TABLE_ENDINGS = ("csv", "tsv", "txt", "dsv", "psv", "parquet", "xlsx", "xls", "xpt", "sas7bdat")
_SCHEMA_PREFIX = r"((cdm|omop|dbo|public)\d*[._-])*"


class Folder:
    """A folder with its subfolders, or a single file."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError.at(path, "there is no such file or folder.", "Check the path.")
        self.path = path
        self.files = [path] if path.is_file() else sorted(self._walk())

    def _walk(self) -> Iterator[Path]:
        def refuse(error: OSError) -> None:
            raise InputError.at(Path(error.filename), f"{error.strerror}.", "Check who may read it.")

        seen = 0
        for parent, folders, names in os.walk(self.path, onerror=refuse, followlinks=True):
            is_deepest = len(Path(parent).parts) - len(self.path.parts) >= MAX_DEPTH
            folders[:] = [] if is_deepest else [name for name in folders if name[0] not in "._"]
            if (seen := seen + len(names)) > MAX_FILES:
                raise InputError.at(self.path, f"it holds over {MAX_FILES:,} files.", "Name the extract's own folder.")
            yield from (Path(parent, name) for name in names if name[0] not in "._~")

    def ending_in(self, *endings: str) -> list[Path]:
        """The files of these kinds, with or without gzip."""
        suffixes = tuple(f".{ending}" for ending in endings)
        return [path for path in self.files if path.name.lower().removesuffix(".gz").endswith(suffixes)]

    def parts_of(self, table: str) -> list[Path]:
        """`person.csv`, `cdm_person.csv`, parts such as `person_001.csv`, or the files in a folder `person`."""
        parts = [
            path
            for path in self.ending_in(*TABLE_ENDINGS)
            if re.fullmatch(rf"{_SCHEMA_PREFIX}{table}([._-]\d+)?(\.[a-z]\w*)+", path.name.lower())
            or (path.parent.name.lower() == table and path.parent != self.path)
        ]
        stems = {re.sub(rf"^{_SCHEMA_PREFIX}|(\.[a-z]\w*)+$", "", path.name.lower()) for path in parts}
        if len(stems) < len(parts):
            remedy = "Keep one copy, or give each extract its own folder and [[ehr]] in psev.toml."
            raise InputError.at(self.path, f"it holds the table `{table}` twice.", remedy)
        return parts

    def lacks(self, tables: str) -> list[str]:
        """A note, if any of these tables is not there."""
        lacking = [table for table in tables.split() if not self.parts_of(table)]
        return [f"It has no table {' or '.join(lacking)}."] if lacking else []

    def tables(self, reader: Reader, table: str, required: str, optional: str = "") -> Iterator[Table]:
        """Read each part of a table in turn. See `read_standard_table`."""
        for path in self.parts_of(table):
            yield read_standard_table(reader, path, required, optional)

    def lookup(self, reader: Reader, table: str, required: str, optional: str = "") -> str:
        """SQL for a table with one row per value of its first column. It has no rows if the extract lacks it."""
        columns = list(headers_of(f"{required} {optional}"))
        parts = [f"FROM {part.name}" for part in self.tables(reader, table, required, optional)]
        nothing = f"SELECT {', '.join(f'NULL::VARCHAR AS {column}' for column in columns)} WHERE false"
        others = ", ".join(f"min({column}) AS {column}" for column in columns[1:])
        rows = " UNION ALL ".join([nothing, *parts])
        return f"(SELECT identifier({columns[0]}) AS {columns[0]}, {others} FROM ({rows}) GROUP BY 1)"


def read_standard_table(
    reader: Reader, path: Path, required: str, optional: str = "", quotes: Quotes = "enclose"
) -> Table:
    """A table of an extract whose format fixes its columns. It may have no rows."""
    remedy = "Export the table with its standard columns, or correct `format` in psev.toml."
    table = read_table(reader, path, required, optional, remedy=remedy, quotes=quotes, may_be_empty=True)
    # These formats' ids are whole numbers, which a spreadsheet may have grouped in thousands.
    for id in (column for column in headers_of(f"{required} {optional}") if table.text and column.endswith("id")):
        reader.db.execute(
            rf"""UPDATE {table.name} SET {id} = regexp_replace({id}, '[,.\pZ]', '', 'g')
            WHERE regexp_full_match({id}, '-?\d{{1,3}}([,.\pZ]\d{{3}})+')"""
        )
    return table
