"""Plain tables: `long` has a row per event, `wide` a row per visit and a column per code."""

import re

from psev.core.settings import Columns, EhrSettings
from psev.loaders.ehr.events import append_events
from psev.loaders.tables import Reader, Table, named

_DEFAULT_CODE_PATTERN = r"(dx|diag|diagnosis|code|icd)[ _]?\d+"
_OF_ONE_EVENT = ("value", "unit", "low", "high", "flag")


def read_long(reader: Reader, settings: EhrSettings) -> None:
    headers = _headers(settings)
    table = reader.open(settings.path, named(*headers.values()))
    table.read({field: _position(table, settings, field) for field in headers})
    append_events(table, settings, ["code"])


def read_wide(reader: Reader, settings: EhrSettings) -> None:
    headers = _headers(settings)
    del headers["code"]
    pattern = re.compile(settings.columns.code or _DEFAULT_CODE_PATTERN, re.IGNORECASE)

    def holds_codes(cell: str) -> bool:
        return any(pattern.fullmatch(cell.replace(" ", gap)) for gap in (" ", "_", ""))

    is_named = named(*headers.values())
    table = reader.open(settings.path, lambda cell: is_named(cell) or holds_codes(cell))
    columns = {field: None if field in _OF_ONE_EVENT else _position(table, settings, field) for field in headers}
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
    if columns["visit"] is None:
        reader.db.execute(f"UPDATE {table.name} SET visit = $1 || ':' || (rowid + 1)", [settings.path.name])
    append_events(table, settings, list(code_columns))


def _headers(settings: EhrSettings) -> dict[str, str]:
    return {field: getattr(settings.columns, field) or field for field in Columns.model_fields}


def _position(table: Table, settings: EhrSettings, field: str) -> int | None:
    given = getattr(settings.columns, field)
    if given or field in ("person", "code"):
        remedy = f'Name the {field} column under [[ehr]] in psev.toml: columns = {{ {field} = "..." }}.'
        return table.require(given or field, remedy)
    # A column called `value` that the settings name as the code is not also the value.
    taken = named(*filter(None, settings.columns.model_dump().values()))
    return None if taken(field) else table.find(field)
