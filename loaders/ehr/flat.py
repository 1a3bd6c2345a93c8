"""Plain tables: `long` has a row per event, `wide` a row per visit and a column per code."""

import re

from psev.core.errors import InputError
from psev.core.settings import Columns, EhrSettings
from psev.loaders.ehr.events import Intake
from psev.loaders.ehr.headers import HEADERS
from psev.loaders.tables import Table, named, quoted

_DEFAULT_CODE_PATTERN = r"(dx|diag|diagnosis|code|icd)[ _]?\d+"
_OF_ONE_EVENT = ("position", "description", "value", "unit", "low", "high", "range", "flag", "status")
_NUMBER = r"-?\d[\d.,]*"
_TO = r"\s*(?:\p{Pd}|to)\s*"
# As in 3.5-5.5, >60 and <40.
_BOUNDS = {
    "low": (rf"^({_NUMBER}){_TO}{_NUMBER}", rf"^[>≥]=?\s*({_NUMBER})"),
    "high": (rf"^{_NUMBER}{_TO}({_NUMBER})", rf"^[<≤]=?\s*({_NUMBER})"),
}
_NOT_SO = "rule[ds]?.?out|^r/o$|refuted|excluded|in.error|cancel|deleted|not.done"


def refuse_table_keys(settings: EhrSettings) -> None:
    if given := {"columns", "sheet", "people"} & settings.model_fields_set:
        cause = (
            f"`{min(given)}` is only for long and wide tables, and the format of {settings.path} is {settings.format}."
        )
        raise InputError(cause, "Take it out of that [[ehr]] in psev.toml.")


def check_pattern(settings: EhrSettings) -> None:
    try:
        re.compile(settings.columns.code or "")
    except re.error as error:
        cause = f"columns.code of {settings.path} is not a regular expression ({error})."
        raise InputError(cause, "Correct it under [[ehr]] in psev.toml.") from None


def read_long(intake: Intake) -> None:
    settings = intake.settings
    _read_people(intake)
    headers = _headers(settings)
    table = intake.reader.open(settings.path, named(*headers.values()), settings.sheet)
    columns = _positions(table, settings, list(headers))
    table.read(columns)
    fields = {field: field for field in columns}
    fields["position"] = "try_cast(position AS BIGINT)" if "position" in columns else "source.rowid"
    if "range" in columns:
        for bound, patterns in _BOUNDS.items():
            parts = ", ".join(f"nullif(regexp_extract(trim(range, '([ '), '{each}', 1), '')" for each in patterns)
            fields[bound] = f"coalesce(filled({fields.get(bound, 'NULL::VARCHAR')}), {parts})"
    if "status" in columns:
        reason = "rows whose status is ruled out, cancelled or in error"
        fields["left_out"] = f"if(regexp_matches(lower(status), '{_NOT_SO}'), '{reason}', NULL)"
    intake.spelling.zeros.were_numbers = columns["code"] in table.numeric
    intake.add(table, **fields)


def read_wide(intake: Intake) -> None:
    settings = intake.settings
    _read_people(intake)
    headers = _headers(settings)
    del headers["code"]
    pattern = re.compile(settings.columns.code or _DEFAULT_CODE_PATTERN, re.IGNORECASE)

    def holds_codes(cell: str) -> bool:
        return any(pattern.fullmatch(cell.replace(" ", gap)) for gap in (" ", "_", ""))

    is_named = named(*headers.values())
    table = intake.reader.open(settings.path, lambda cell: is_named(cell) or holds_codes(cell), settings.sheet)
    columns = _positions(table, settings, [field for field in headers if field not in _OF_ONE_EVENT])
    positions = [
        index for index, cell in enumerate(table.header) if holds_codes(cell) and index not in columns.values()
    ]
    if not positions:
        remedy = "Give a pattern for the code columns under [[ehr]], as in columns = { code = 'dx[0-9]+' }."
        raise table.missing(pattern.pattern, remedy)
    # dx2 comes before dx10, wherever the file has them.
    positions.sort(key=lambda index: [int(number) for number in re.findall(r"\d+", table.header[index])])
    code_columns = {f"code_{order}": position for order, position in enumerate(positions)}
    table.read(columns | code_columns)

    # A row with no code, or no person, stays as one row, to be counted.
    codes = f"list_filter([{', '.join(code_columns)}], lambda cell: filled(cell) IS NOT NULL)"
    kept = f"if(filled(person) IS NULL OR len({codes}) = 0, [{codes}[1]], {codes})"
    fields = {"visit": f"{quoted(settings.path.name)} || ':' || (source.rowid + 1)"} | {name: name for name in columns}
    fields |= {"code": f"unnest({kept})", "position": f"source.rowid * {len(positions)} + unnest(range(len({kept})))"}
    intake.spelling.zeros.were_numbers = not table.numeric.isdisjoint(positions)
    intake.add(table, **fields)


def _read_people(intake: Intake) -> None:
    settings = intake.settings
    if settings.people is None:
        return
    headers = {
        field: (*filter(None, [getattr(settings.columns, field)]), *HEADERS[field])
        for field in ("person", "birth", "age", "sex")
    }
    table = intake.reader.open(settings.people, named(*(name for names in headers.values() for name in names)))
    columns = {field: table.find(*names) for field, names in headers.items()}
    if columns["person"] is None:
        raise table.missing(headers["person"][0], "Give the person column one name in both tables.")
    table.read(columns)
    intake.add_people(table, *columns)


def _headers(settings: EhrSettings) -> dict[str, str]:
    return {field: getattr(settings.columns, field) or field for field in Columns.model_fields}


def _positions(table: Table, settings: EhrSettings, fields: list[str]) -> dict[str, int]:
    return {field: position for field in fields if (position := _position(table, settings, field)) is not None}


def _position(table: Table, settings: EhrSettings, field: str) -> int | None:
    given = getattr(settings.columns, field)
    may_be_elsewhere = settings.people and field in ("birth", "age", "sex")
    if (given and not may_be_elsewhere) or field in ("person", "code"):
        remedy = f'Name the {field} column under [[ehr]] in psev.toml: columns = {{ {field} = "..." }}.'
        return table.require(given or field, remedy)
    if given:
        return table.find(given)
    # A column called `value` that the settings name as the code is not also the value.
    taken = named(*filter(None, settings.columns.model_dump().values()))
    return None if taken(field) else table.find(field)
