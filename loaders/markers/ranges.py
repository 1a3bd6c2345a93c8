"""The user's own table of reference ranges."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from psev.core.codes import LOINC
from psev.core.errors import with_remedy
from psev.core.results import plain_unit
from psev.loaders.ehr.spelling import readings
from psev.loaders.tables import Reader, read_table
from psev.loaders.tables.numbers import decimal_mark, define_numbers, number_sql


class Range(NamedTuple):
    code: str
    unit: str  # as `plain_unit` spells it
    sex: str  # empty for either
    low: float | None
    high: float | None


def read_ranges(reader: Reader, path: Path) -> list[Range]:
    remedy = "Give `ranges` a table with the columns code, unit, low and high."
    required = "code|loinc unit|units low|lower high|upper"
    table = read_table(reader, path, required, "system sex|gender", remedy=remedy, may_be_empty=True)
    define_numbers(reader.db)
    rows = "coalesce(filled(low), filled(high)) IS NOT NULL AND lower(code) IS DISTINCT FROM 'code'"
    with with_remedy("Write it as 1234 or 1.234."):
        number = partial(number_sql, decimal=decimal_mark(table, rows, "low", "high"))
    table.report("code IS NOT NULL AND coalesce(filled(low), filled(high)) IS NULL", "rows with no limit")
    for condition, cause, remedy in (
        ("filled(code) IS NULL", "the range has no code.", "Give each row its test's code."),
        (
            " OR ".join(f"filled({end}) IS NOT NULL AND {number(end)} IS NULL" for end in ("low", "high")),
            "a limit is not a number.",
            "Write each limit as a number, and leave a missing one empty.",
        ),
        (f"{number('low')} > {number('high')}", "`low` is above `high`.", "Exchange them."),
        (
            "sex_of(sex) NOT IN ('female', 'male', 'both', 'all', 'any')",
            "the sex is not known.",
            "Write female or male, or leave it empty for both.",
        ),
    ):
        table.refuse(f"{rows} AND ({condition})", cause, remedy)

    ranges: dict[tuple[str, str, str], Range] = {}
    for rowid, system, code, unit, sex, low, high in reader.db.execute(
        f"""SELECT rowid, filled(system), code, filled(unit),
            if(sex_of(sex) IN ('female', 'male'), sex_of(sex), ''), {number("low")}, {number("high")}
        FROM {table.name} WHERE {rows} ORDER BY rowid"""
    ).fetchall():
        codes = readings(system or (LOINC if re.fullmatch(r"\d+-\d", code) else None), code)
        if not codes:
            raise table.error("the code has no system.", "Write it as LOINC:2345-7, or add a column `system`.", rowid)
        found = Range(codes[0], plain_unit(unit or ""), sex, low, high)
        if ranges.setdefault(found[:3], found) != found:
            raise table.error("an earlier row has another range for this test, unit and sex.", "Keep one.", rowid)
    if not ranges:
        raise table.error("the table has no ranges.", "Fill it in, or take it out of psev.toml.")
    return list(ranges.values())
