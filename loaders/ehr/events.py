"""The step from cells of text to the table of events, which every EHR format shares."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from psev.core.codes import DRUG_SYSTEMS, ICD_SYSTEMS, LOINC, listed_in_cell, system_name, system_of
from psev.core.settings import Columns, EhrSettings
from psev.loaders.ehr.parts import EventParts
from psev.loaders.ehr.ranges import show_ranges_by_unit
from psev.loaders.ehr.spelling import LAB_ITEM, Spelling, readings
from psev.loaders.ehr.typed import AGE_MACRO, IS_EVENT, events_sql
from psev.loaders.tables import Reader, Table, quoted
from psev.loaders.tables.numbers import decimal_mark, define_numbers
from psev.loaders.tables.times import read_times, time_sql

MAX_DISTINCT_CODES = 2_000_000

_FIELDS = (*Columns.model_fields, "concept", "aliases", "is_measurement", "left_out")
_NUMBERS = ("value", "low", "high", "age")
_HAS_COMMA = " OR ".join(f"contains({column}, ',')" for column in _NUMBERS)
_BLANK, _ROUNDED = "blank", "rounded"
_IN_BOTH = "both ICD-9-CM and ICD-10-CM, and for which neither the row nor `system` under [[ehr]] names one"


class Intake:
    """Takes in the tables of one [[ehr]] entry.

    A format says in SQL where each field of `Columns` is in a table that it has read, which it calls `source`.
    Four more fields are `concept`, `aliases` (see `Spelling.note`), `is_measurement` (else having a result
    decides) and `left_out`, the reason to leave a row out.
    """

    def __init__(
        self,
        reader: Reader,
        parts: EventParts,
        settings: EhrSettings,
        shared_vocabulary: Path | None,
        local_tests: Container[str],
    ) -> None:
        self._parts = parts
        self._local_tests = local_tests
        self.reader = reader
        self.settings = settings
        self.shared_vocabulary = shared_vocabulary
        self.vocabulary: Path | None = None
        self.spelling = Spelling()
        self.notes: list[str] = []
        """For the load's report: what looks amiss, though no row is left out for it."""
        define_numbers(reader.db)
        reader.db.execute(AGE_MACRO)
        reader.db.execute("CREATE TABLE persons (person VARCHAR, birth TIMESTAMP, age DOUBLE, sex VARCHAR)")

    def add_people(self, table: Table, person: str, birth: str = "NULL", age: str = "NULL", sex: str = "NULL") -> None:
        """Gives an age and a sex to the events that are added later and have none of their own."""
        db = self.reader.db
        db.execute(
            f"""CREATE OR REPLACE VIEW cells AS SELECT rowid, identifier({person}) AS person,
            ({birth})::VARCHAR AS time, {age} AS age, ({sex})::VARCHAR AS sex FROM {table.name} AS source"""
        )
        read_times(replace(table, name="cells"), "true", self.settings.day_first, "time")
        db.execute(
            f"""INSERT INTO persons
            SELECT person, min({time_sql("time")}), min(try_cast(age AS DOUBLE)), min(sex_of(sex))
            FROM cells AS cell ANTI JOIN persons USING (person) LEFT JOIN time_texts ON time_texts.text = cell.time
            WHERE person IS NOT NULL GROUP BY person"""
        )

    def add(self, table: Table, joins: str = "", /, **fields: str) -> None:
        """Each row, after the joins, is one event. The table is dropped."""
        if table.text and table.text.ends_within_row(len(table.header)):
            self.notes.append(
                f"The last row of {table.path.name} is not whole. If the file was cut short, copy it again."
            )
        selected = ", ".join(
            f"({fields.get(field, 'NULL')})::{'BIGINT' if field == 'position' else 'VARCHAR'} AS {field}"
            for field in _FIELDS
        )
        titles = [title for title in table.header if title and not title.isdigit()] or [""]
        heading = f"person IN ({', '.join(map(quoted, titles))}) AND strlen(person) > 1"
        self.reader.db.execute(
            f"""CREATE OR REPLACE VIEW cells AS SELECT * REPLACE (CASE
                WHEN filled(person) IS NULL THEN if(filled(code) IS NULL, '{_BLANK}', 'rows with no person')
                WHEN prefix(person, '--') AND NOT regexp_matches(person, '[^-+]') THEN '{_BLANK}'
                WHEN {heading} THEN 'rows that repeat the header'
                WHEN left_out IS NOT NULL THEN left_out
                WHEN filled(code) IS NULL THEN 'rows with no code'
                WHEN was_rounded(person) THEN '{_ROUNDED}'
                END AS left_out)
            FROM (SELECT source.rowid AS rowid, {selected} FROM {table.name} AS source {joins})"""
        )
        cells = replace(table, name="cells")
        has_commas = self._survey(cells, has_names="description" in fields)
        read_times(cells, IS_EVENT, self.settings.day_first, *(name for name in ("time", "birth") if name in fields))
        decimal = self.settings.decimal or (decimal_mark(cells, IS_EVENT, *_NUMBERS) if has_commas else ".")
        show_ranges_by_unit(cells)
        (first_position,) = self.reader.one("SELECT coalesce(max(position) + 1, 0) FROM events")
        self._parts.write(events_sql(decimal, first_position, has_births="birth" in fields))
        self.reader.db.execute(f"DROP TABLE {table.name}")

    def _survey(self, cells: Table, *, has_names: bool) -> bool:
        """In one pass, count what is left out, make the view `spelling`, and tell if any number has a comma."""
        groups = self.reader.db.execute(
            f"""SELECT left_out, system, filled(system), if({IS_EVENT}, code, NULL),
                if({IS_EVENT}, filled(description), NULL), aliases,
                count(*), {"count(DISTINCT person)" if has_names else 0}, min(rowid) AS first, bool_or({_HAS_COMMA})
            FROM cells GROUP BY ALL ORDER BY first LIMIT {MAX_DISTINCT_CODES + 1}"""
        ).fetchall()
        if len(groups) > MAX_DISTINCT_CODES:
            cause = f"there are over {MAX_DISTINCT_CODES:,} different codes and descriptions."
            raise cells.error(cause, "Check that `columns.code` holds codes, and `columns.description` their names.")
        curies: dict[tuple[str | None, str, int], str] = {}
        left_out = defaultdict(list)
        for reason, written_system, stated, code, name, aliases, rows, people, first, _ in groups:
            if reason == _ROUNDED:
                cause = "a person's id was rounded to scientific notation, so different people may share it."
                raise cells.error(cause, "Export the table again with that column as text.", first)
            system = stated or self.settings.system
            listed = [] if reason else listed_in_cell(system_name(system or ""), code)
            found = [] if reason else readings(system, listed[0])
            if len(found) == 1:
                for place, written in enumerate(listed):
                    curie = curies[written_system, code, place] = readings(system, written)[0] if place else found[0]
                    self.spelling.note(curie, written, name if len(listed) == 1 else None, aliases, rows, people)
            elif not (reason or system):
                raise cells.error(
                    "the code's system is not stated, and the same code can mean two things in two systems.",
                    'Add system = "ICD10CM" (or "ICD9CM", or a name of your own) under [[ehr]] in psev.toml, '
                    "or give every row a `system`.",
                    first,
                )
            elif reason != _BLANK:
                which = _IN_BOTH if found else "neither ICD-9-CM nor ICD-10-CM"
                left_out[reason or f"rows whose code is in {which}"].append((rows, first))
        for reason, parts in left_out.items():
            cells.leave_out(reason, sum(rows for rows, _ in parts), parts[0][1])
        measured = [curie in self._local_tests or _is_measured(system_of(curie)) for curie in curies.values()]
        spelling = {
            "system": pa.array([system for system, _, _ in curies], pa.string()),
            "code": pa.array([code for _, code, _ in curies], pa.string()),
            "place": pa.array([place for _, _, place in curies], pa.int64()),
            "curie": pa.array(curies.values(), pa.string()),
            "measured": pa.array(measured, pa.bool_()),
        }
        self.reader.db.register("spelling", pa.table(spelling))
        return any(group[-1] for group in groups)


def _is_measured(system: str) -> bool | None:
    """None where the row decides, by having a result."""
    if system in (LOINC, LAB_ITEM):
        return True
    return False if system in ICD_SYSTEMS + DRUG_SYSTEMS else None
