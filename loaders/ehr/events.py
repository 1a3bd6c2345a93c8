"""The step from cells of text to the table of events, which every EHR format shares."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from psev.core.codebook import ABNORMAL, ADULT_AGE, FLAGS, HIGH, LOW, NORMAL, UNJUDGED
from psev.core.codes import DRUG_SYSTEMS, ICD_SYSTEMS, LOINC, listed_in_cell, system_name, system_of
from psev.core.results import ABOVE, BELOW
from psev.core.settings import Columns, EhrSettings
from psev.loaders.ehr.parts import EventParts
from psev.loaders.ehr.ranges import show_ranges_by_unit
from psev.loaders.ehr.spelling import LAB_ITEM, Spelling, readings
from psev.loaders.tables import Reader, Table, quoted
from psev.loaders.tables.numbers import comparator_sql, decimal_mark, define_numbers, number_sql, result_sql
from psev.loaders.tables.times import read_times, time_sql

MAX_DISTINCT_CODES = 2_000_000
_PLACES = 100  # Positions leave this much room for the codes that one cell lists.

_FIELDS = (*Columns.model_fields, "concept", "aliases", "is_measurement", "left_out")
_AGE_MACRO = """
-- A birth after the event is a mistake. MIMIC-III moves the birth of anyone over 89 back by 300 years.
CREATE MACRO age_at(time, birth) AS CASE WHEN year(time) - year(birth) > 200 THEN 90
    WHEN time::DATE >= birth::DATE THEN date_diff('day', birth, time) / 365.25 END;
"""
_NUMBERS = ("value", "low", "high", "age")
_HAS_COMMA = " OR ".join(f"contains({column}, ',')" for column in _NUMBERS)
_BLANK, _ROUNDED = "blank", "rounded"
_IN_BOTH = "both ICD-9-CM and ICD-10-CM, and for which neither the row nor `system` under [[ehr]] names one"
_IS_EVENT = "left_out IS NULL"


class Intake:
    """Takes in the tables of one [[ehr]] entry.

    A format says in SQL where each field of `Columns` is in a table that it has read, which it calls `source`.
    Four more fields are `concept`, `aliases` (see `Spelling.note`), `is_measurement` (else having a result
    decides) and `left_out`, the reason to leave a row out.
    """

    def __init__(
        self, reader: Reader, parts: EventParts, settings: EhrSettings, shared_vocabulary: Path | None
    ) -> None:
        self._parts = parts
        self.reader = reader
        self.settings = settings
        self.shared_vocabulary = shared_vocabulary
        self.vocabulary: Path | None = None
        self.spelling = Spelling()
        define_numbers(reader.db)
        reader.db.execute(_AGE_MACRO)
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
        selected = ", ".join(
            f"({fields.get(field, 'NULL')})::{'BIGINT' if field == 'position' else 'VARCHAR'} AS {field}"
            for field in _FIELDS
        )
        titles = [title for title in table.header if title and not title.isdigit()] or [""]
        heading = f"person IN ({', '.join(map(quoted, titles))}) AND strlen(person) > 1"
        self.reader.db.execute(
            f"""CREATE OR REPLACE VIEW cells AS SELECT * REPLACE (CASE
                WHEN filled(person) IS NULL THEN if(filled(code) IS NULL, '{_BLANK}', 'rows with no person')
                WHEN {heading} THEN 'rows that repeat the header'
                WHEN left_out IS NOT NULL THEN left_out
                WHEN filled(code) IS NULL THEN 'rows with no code'
                WHEN was_rounded(person) THEN '{_ROUNDED}'
                END AS left_out)
            FROM (SELECT source.rowid AS rowid, {selected} FROM {table.name} AS source {joins})"""
        )
        cells = replace(table, name="cells")
        has_commas = self._survey(cells, has_names="description" in fields)
        read_times(cells, _IS_EVENT, self.settings.day_first, *(name for name in ("time", "birth") if name in fields))
        decimal = self.settings.decimal or (decimal_mark(cells, _IS_EVENT, *_NUMBERS) if has_commas else ".")
        show_ranges_by_unit(cells)
        self._insert(decimal, has_births="birth" in fields)
        self.reader.db.execute(f"DROP TABLE {table.name}")

    def _survey(self, cells: Table, *, has_names: bool) -> bool:
        """In one pass, count what is left out, make the view `spelling`, and tell if any number has a comma."""
        groups = self.reader.db.execute(
            f"""SELECT left_out, system, filled(system), if({_IS_EVENT}, code, NULL),
                if({_IS_EVENT}, filled(description), NULL), aliases,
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
        spelling = {
            "system": pa.array([system for system, _, _ in curies], pa.string()),
            "code": pa.array([code for _, code, _ in curies], pa.string()),
            "place": pa.array([place for _, _, place in curies], pa.int64()),
            "curie": pa.array(curies.values(), pa.string()),
            "measured": pa.array([_is_measured(system_of(curie)) for curie in curies.values()], pa.bool_()),
        }
        self.reader.db.register("spelling", pa.table(spelling))
        return any(group[-1] for group in groups)

    def _insert(self, decimal: str, *, has_births: bool) -> None:
        number = partial(number_sql, decimal=decimal)
        (first_position,) = self.reader.one("SELECT coalesce(max(position) + 1, 0) FROM events")
        birth = f"coalesce({time_sql('birth', 'births')}, persons.birth)" if has_births else "persons.birth"
        self._parts.write(
            f"""
            WITH typed AS (
                SELECT identifier(cell.person) AS person, identifier(visit) AS visit,
                    {first_position} + position * {_PLACES} + least(place, {_PLACES - 1}) AS position,
                    {time_sql("time")} AS time, {birth} AS birth,
                    curie AS code, nullif(try_cast(concept AS BIGINT), 0) AS concept,
                    {result_sql("value", decimal)} AS value, {comparator_sql("value", decimal)} AS comparator,
                    filled(unit) AS unit, {number("low")} AS low, {number("high")} AS high,
                    CASE WHEN flag IS NULL THEN NULL
                        {" ".join(f"WHEN lower(flag) IN {names} THEN '{flag}'" for flag, names in FLAGS.items())}
                        END AS flag,
                    coalesce(measured, cell.is_measurement::BOOLEAN,
                        coalesce(filled(value), filled(low), filled(high), filled(flag)) IS NOT NULL) AS measured,
                    coalesce({number("cell.age")}, {number("rtrim(cell.age, '+')")}) / CASE lower(age_unit[1])
                        WHEN 'm' THEN 12 WHEN 'w' THEN 365.25 / 7 WHEN 'd' THEN 365.25 ELSE 1 END AS age,
                    persons.age AS persons_age, coalesce(sex_of(cell.sex), persons.sex) AS sex
                FROM cells AS cell
                JOIN spelling ON spelling.code = cell.code AND spelling.system IS NOT DISTINCT FROM cell.system
                LEFT JOIN time_texts ON time_texts.text = cell.time
                {"LEFT JOIN time_texts AS births ON births.text = cell.birth" if has_births else ""}
                LEFT JOIN persons ON persons.person = identifier(cell.person)
                WHERE {_IS_EVENT}
            ), aged AS (
                SELECT * REPLACE (coalesce(age, age_at(time, birth), persons_age) AS age) FROM typed
            ), ranged AS (
                SELECT aged.* REPLACE (
                        coalesce(aged.low, typical.low) AS low, coalesce(aged.high, typical.high) AS high),
                    typical.code IS NOT NULL AS typical_range
                FROM aged LEFT JOIN ranges_by_unit AS typical
                    ON typical.code = CASE WHEN measured AND coalesce(aged.low, aged.high) IS NULL
                        AND age >= {ADULT_AGE} AND coalesce(flag, '{ABNORMAL}') = '{ABNORMAL}' THEN aged.code END
                    AND typical.unit = aged.unit
                    AND typical.sex = if(aged.sex IN ('female', 'male'), aged.sex, '')
            )
            SELECT person, visit, position, time, code, concept, value, comparator, unit, low, high, typical_range,
                CASE WHEN NOT measured THEN ''
                    WHEN flag != '{ABNORMAL}' THEN flag
                    WHEN if(comparator IS NULL, value > high, comparator IN {ABOVE} AND value >= high) THEN '{HIGH}'
                    WHEN if(comparator IS NULL, value < low, comparator IN {BELOW} AND value <= low) THEN '{LOW}'
                    WHEN flag IS NOT NULL THEN flag
                    WHEN value IS NOT NULL AND comparator IS NULL AND coalesce(low, high) IS NOT NULL THEN '{NORMAL}'
                    ELSE '{UNJUDGED}' END,
                age, sex
            FROM ranged
            """
        )


def _is_measured(system: str) -> bool | None:
    """None where the row decides, by having a result."""
    if system in (LOINC, LAB_ITEM):
        return True
    return False if system in ICD_SYSTEMS + DRUG_SYSTEMS else None
