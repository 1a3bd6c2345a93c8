"""Opens a file of any kind as a `Table`."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from psev.core.errors import InputError
from psev.loaders.tables.conversions import (
    copy_as_utf8,
    copy_sas,
    copy_sheets,
    is_plain_text,
    is_sas,
    is_workbook,
    opened,
    unpacked,
)
from psev.loaders.tables.table import LeftOut, Table
from psev.loaders.tables.text import SEPARATORS, empty_file, find_header

_TABLE_NUMBERS = count()
_MACROS = r"""
CREATE OR REPLACE MACRO filled(cell) AS CASE WHEN strlen(cell) > 4 OR cell NOT IN
    ('NA', 'N/A', 'n/a', '#N/A', 'NULL', 'null', 'NaN', 'nan', 'None', '\N', '.', '-', '?') THEN cell END;
-- A column of whole numbers with a gap comes out of pandas as 123.0.
CREATE OR REPLACE MACRO identifier(cell) AS CASE WHEN suffix(cell, '.0')
    THEN regexp_replace(cell, '^(-?\d+)\.0$', '\1') ELSE filled(cell) END;
CREATE OR REPLACE MACRO sex_of(cell) AS CASE WHEN lower(cell) IN ('f', 'female', 'woman', 'w') THEN 'female'
    WHEN lower(cell) IN ('m', 'male', 'man') THEN 'male' ELSE lower(filled(cell)) END;
CREATE OR REPLACE MACRO was_rounded(id) AS contains(id, '+') AND regexp_full_match(id, '-?\d([.,]\d+)?[eE]\+\d+');
"""


class Reader:
    """One load's scratch database, with macros for cells, and its account of what was read and what was left out."""

    def __init__(self, db: duckdb.DuckDBPyConnection, scratch: Path) -> None:
        self.db = db
        self.scratch = scratch
        self.paths: list[Path] = []
        self.left_out: list[LeftOut] = []
        db.execute(_MACROS)

    def open(self, path: Path, is_wanted: Callable[[str], bool], sheet: str | None = None) -> Table:
        """The header is the first line with the most wanted names; titles above it are passed over."""
        self.paths.append(path)
        name = f"table_{next(_TABLE_NUMBERS)}"
        copy = self.scratch / name
        source = unpacked(path, copy.with_suffix(".unpacked"))
        with opened(source, path) as file:
            start = file.read(32)
            if start.startswith(b"PAR1"):
                return self._open_parquet(path, name, source)
            if is_workbook(start):
                return self._open_workbook(path, name, is_wanted, sheet)
            if is_sas(start):
                copy_sas(path, source, start, copy)
                table = self._open_parquet(path, name, copy)
            elif is_plain_text(file):
                return Table(self, path, name, *find_header(path, source, is_wanted, SEPARATORS), is_ascii=True)
            else:
                copy_as_utf8(path, file, copy)
                table = Table(self, path, name, *find_header(path, copy, is_wanted, SEPARATORS))
        if source != path:
            source.unlink()
        return table

    def _open_parquet(self, path: Path, name: str, parquet: Path) -> Table:
        schema = pq.read_schema(parquet)
        is_number = (pa.types.is_integer, pa.types.is_floating)
        numeric = frozenset(index for index, kind in enumerate(schema.types) if any(test(kind) for test in is_number))
        return Table(self, path, name, schema.names, None, numeric, parquet)

    def _open_workbook(self, path: Path, name: str, is_wanted: Callable[[str], bool], sheet: str | None) -> Table:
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
