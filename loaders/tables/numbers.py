"""Cells as numbers and units. SQL reads plain numbers, and leaves all others to `psev.core.results`."""

from collections.abc import Callable
from functools import lru_cache

import duckdb
import pyarrow as pa
from duckdb.func import FunctionNullHandling

from psev.core.results import ABOVE, BELOW, plain_unit, read_number, read_result
from psev.loaders.tables.table import Table

# 1,234 and 1.234 are each a thousand in one country and about one in another.
_EITHER = r"^[^0-9]*[1-9]\d{0,2}MARK\d{3}([^0-9.,]|$)"
_DECIMAL = r"\dMARK\d+([^0-9.,]|$)"
_REMEMBERED = 100_000


def define_numbers(db: duckdb.DuckDBPyConnection) -> None:
    """Once for each database, before it runs the SQL of this module."""
    functions: dict[tuple[str, str], Callable[[str | None, str], float | str | None]] = {
        ("read_number", "DOUBLE"): lambda text, decimal: read_number(text or "", decimal),
        ("read_result", "DOUBLE"): lambda text, decimal: read_result(text or "", decimal).number,
        ("read_comparator", "VARCHAR"): lambda text, decimal: read_result(text or "", decimal).comparator,
    }
    for (name, type), read in functions.items():
        remembering = lru_cache(_REMEMBERED)(read)
        db.create_function(name, remembering, ["VARCHAR", "VARCHAR"], type, null_handling=FunctionNullHandling.SPECIAL)


def number_sql(cell: str, decimal: str) -> str:
    """The cell's number, or null."""
    return _plain_or("read_number", cell, decimal)


def result_sql(cell: str, decimal: str) -> str:
    """As `number_sql`, but `>14` is 14."""
    return _plain_or("read_result", cell, decimal)


def comparator_sql(cell: str, decimal: str) -> str:
    return f"CASE WHEN {cell}[1] IN {BELOW + ABOVE} THEN read_comparator({cell}, '{decimal}') END"


def register_units(db: duckdb.DuckDBPyConnection, query: str) -> None:
    """Make the view `units`: each `unit` that the query gives, with its `plain_unit`."""
    units = [unit for (unit,) in db.execute(query).fetchall() if unit]
    schema = pa.schema({"unit": pa.string(), "plain_unit": pa.string()})
    db.register("units", pa.table([units, list(map(plain_unit, units))], schema=schema))


def _plain_or(function: str, cell: str, decimal: str) -> str:
    grouping, with_point = (",", cell) if decimal == "." else (".", f"replace({cell}, ',', '.')")
    plain = f"try_cast({with_point} AS DOUBLE)"
    return f"""CASE WHEN {cell} IS NULL THEN NULL
        WHEN isfinite({plain}) AND NOT contains({cell}, '{grouping}') THEN {plain}
        WHEN regexp_matches({cell}, '\\p{{Nd}}') THEN {function}({cell}, '{decimal}') END"""


def decimal_mark(table: Table, rows: str, *columns: str) -> str:
    """The one that these columns show, in the rows that meet an SQL condition."""

    def any_cell(mark: str, *, decisive: bool) -> str:
        either, decimal = (pattern.replace("MARK", f"[{mark}]") for pattern in (_EITHER, _DECIMAL))
        tests = (
            f"contains({column}, '{mark}') AND regexp_matches({column}, '{decimal}') "
            f"AND {'NOT' if decisive else ''} regexp_matches({column}, '{either}')"
            for column in columns
        )
        return f"{rows} AND ({' OR '.join(tests)})"

    marks = [mark for mark in ".," if table.count_where(any_cell(mark, decisive=True))[0]]
    if len(marks) == 1:
        return marks[0]
    table.refuse(
        any_cell(",", decisive=False),
        "a number like 1,234 can be read with a decimal comma or a thousands separator.",
        'Add decimal = "," or decimal = "." under [[ehr]] in psev.toml.',
    )
    return "."
