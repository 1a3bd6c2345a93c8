"""The user's own table of reference ranges."""

import re
from pathlib import Path
from typing import NamedTuple

from psev.core.codes import LOINC
from psev.core.errors import InputError
from psev.loaders.ehr.events import prepare
from psev.loaders.ehr.folders import read_columns
from psev.loaders.ehr.numbers import number_sql
from psev.loaders.ehr.spelling import readings
from psev.loaders.tables import Reader


class Range(NamedTuple):
    code: str
    unit: str  # as `plain_unit_sql` spells it
    sex: str  # empty for either
    low: float | None
    high: float | None


def plain_unit_sql(cell: str) -> str:
    return rf"regexp_replace(lower(coalesce({cell}, '')), '[\s^]', '', 'g')"


def read_ranges(reader: Reader, path: Path) -> list[Range]:
    prepare(reader, None)
    try:
        # `value` and `age` are only there because the reader of numbers looks at them.
        table = read_columns(reader, path, "code|loinc unit|units low|lower high|upper", "system sex|gender value age")
    except InputError as error:
        raise InputError(error.cause, "Give `ranges` a table with the columns code, unit, low and high.") from None
    rows = "coalesce(filled(low), filled(high)) IS NOT NULL AND lower(code) IS DISTINCT FROM 'code'"
    try:
        number = number_sql(table, rows, None)
    except InputError as error:
        raise InputError(error.cause, "Write it as 1234 or 1.234.") from None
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
        f"""SELECT rowid, filled(system), code, {plain_unit_sql("filled(unit)")},
            if(sex_of(sex) IN ('female', 'male'), sex_of(sex), ''), {number("low")}, {number("high")}
        FROM {table.name} WHERE {rows} ORDER BY rowid"""
    ).fetchall():
        codes = readings(system or (LOINC if re.fullmatch(r"\d+-\d", code) else None), code)
        if not codes:
            raise table.error("the code has no system.", "Write it as LOINC:2345-7, or add a column `system`.", rowid)
        found = Range(codes[0], unit, sex, low, high)
        if ranges.setdefault(found[:3], found) != found:
            raise table.error("an earlier row has another range for this test, unit and sex.", "Keep one.", rowid)
    if not ranges:
        raise table.error("the table has no ranges.", "Fill it in, or take it out of psev.toml.")
    return list(ranges.values())
