"""People who were chosen elsewhere: an OHDSI cohort table, or any table with a column of their ids."""

import tempfile
from datetime import date
from pathlib import Path

from psev.core.errors import InputError
from psev.core.limits import MAX_PEOPLE
from psev.loaders.ehr.events import prepare
from psev.loaders.ehr.folders import read_columns
from psev.loaders.ehr.headers import HEADERS
from psev.loaders.ehr.times import read_times, time_sql
from psev.loaders.tables import Reader, connect

_PERSON = "|".join([*HEADERS["person"], "subject_id"])
_OPTIONAL = "definition|cohort_definition_id|cohort_id time|cohort_start_date|index_date|start_date|date"


def read_cohort_table(path: Path, definition: int | None) -> tuple[list[str], list[date | None] | None, list[str]]:
    """The people, their index dates if it has any, and what was left out."""
    with tempfile.TemporaryDirectory() as scratch, connect(Path(scratch)) as db:
        prepare(reader := Reader(db, Path(scratch)), None)
        try:
            table = read_columns(reader, path, _PERSON, _OPTIONAL)
        except InputError as error:
            raise InputError(error.cause, "Give a table with a column subject_id, person_id or person.") from None
        held = db.execute(f"SELECT DISTINCT identifier(definition) FROM {table.name} ORDER BY 1").fetchall()
        definitions = [each for (each,) in held if each]
        if (str(definition) not in definitions) if definition is not None else len(definitions) > 1:
            numbers = ", ".join(each for each in definitions[:20] if each.isdigit())
            raise table.error(f"its cohort_definition_id values are: {numbers or 'none'}.", "Give one of them as `id`.")
        rows = "true" if definition is None else f"identifier(definition) = '{definition:d}'"
        table.refuse(
            rf"{rows} AND regexp_full_match(person, '-?\d([.,]\d+)?[eE]\+\d+')",
            "a person's id was rounded to scientific notation.",
            "Export the table again with that column as text.",
        )
        table.report(
            f"{rows} AND filled(person) IS NULL AND coalesce(time, definition) IS NOT NULL", "rows with no person"
        )
        try:
            read_times(table, rows, None, "time")
        except InputError as error:
            raise InputError(error.cause, "Write the dates as 2014-07-23.") from None
        found = db.execute(
            f"""SELECT identifier(person), {time_sql("time")}::DATE
            FROM {table.name} AS cell LEFT JOIN time_texts ON text = cell.time
            WHERE {rows} AND filled(person) IS NOT NULL LIMIT {MAX_PEOPLE + 1}"""
        ).fetchall()
        if len(found) > MAX_PEOPLE:
            raise table.error(f"it has over {MAX_PEOPLE:,} rows.", "Describe the cohort by its criteria.")
    dates = [when for _, when in found]
    notes = [f"{path.name} has {each.what}, first in row {each.first_row}." for each in reader.left_out]
    return [person for person, _ in found], dates if any(dates) else None, notes
