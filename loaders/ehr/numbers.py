"""Numbers as people write them: with a decimal point or comma, grouped, or followed by a unit."""

from collections.abc import Callable

from psev.loaders.tables import Table

_COLUMNS = ("value", "low", "high", "age")
HAS_COMMA = " OR ".join(f"contains({column}, ',')" for column in _COLUMNS)
# 1,234 and 1.234 are each a thousand in one country and about one in another.
_EITHER = r"^[^0-9]*[1-9]\d{0,2}MARK\d{3}([^0-9.,]|$)"
_DECIMAL = r"\dMARK\d+([^0-9.,]|$)"
_NUMBER_THEN_UNIT = r"^([-+]?[\d.,]+(?:[eE][-+]?\d+)?)(?:\s*[%a-zA-Zµμ°].*)?$"


def number_sql(table: Table, rows: str, decimal: str | None) -> Callable[[str], str]:
    """Makes the SQL that reads a cell of this table as a number, or as null."""
    decimal = decimal or _decimal_mark(table, rows)
    grouping = "," if decimal == "." else "."

    def number(cell: str) -> str:
        joined = rf"regexp_replace(replace({cell}, '−', '-'), '(\d)[\pZ''](\d{{3}})', '\1\2', 'g')"  # noqa: RUF001
        digits = f"regexp_extract({joined}, '{_NUMBER_THEN_UNIT}', 1)"
        grouped = rf"[-+]?[1-9]\d{{0,2}}([{grouping}]\d{{3}})+([{decimal}]\d*)?"
        plain = f"""replace(CASE WHEN regexp_full_match({digits}, '{grouped}')
            THEN replace({digits}, '{grouping}', '') ELSE {digits} END, ',', '.')"""
        quick = f"isfinite(try_cast({cell} AS DOUBLE)) AND NOT contains({cell}, '{grouping}')"
        return f"""CASE WHEN {cell} IS NULL THEN NULL WHEN {quick} THEN try_cast({cell} AS DOUBLE)
            ELSE try_cast({plain} AS DOUBLE) END"""

    return number


def _decimal_mark(table: Table, rows: str) -> str:
    def any_cell(mark: str, *, decisive: bool) -> str:
        either, decimal = (pattern.replace("MARK", f"[{mark}]") for pattern in (_EITHER, _DECIMAL))
        tests = (
            f"contains({column}, '{mark}') AND regexp_matches({column}, '{decimal}') "
            f"AND {'NOT' if decisive else ''} regexp_matches({column}, '{either}')"
            for column in _COLUMNS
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
