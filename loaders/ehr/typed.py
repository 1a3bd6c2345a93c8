"""The query that turns an `Intake`'s cells into events: numbers, times, ages and outcomes."""

from functools import partial

from psev.core.codebook import ABNORMAL, ADULT_AGE, FLAGS, HIGH, LOW, NORMAL, UNJUDGED
from psev.core.results import ABOVE, BELOW
from psev.loaders.tables.numbers import comparator_sql, number_sql, result_sql
from psev.loaders.tables.times import time_sql

IS_EVENT = "left_out IS NULL"
AGE_MACRO = """
-- A birth after the event is a mistake. MIMIC-III moves the birth of anyone over 89 back by 300 years.
CREATE MACRO age_at(time, birth) AS CASE WHEN year(time) - year(birth) > 200 THEN 90
    WHEN time::DATE >= birth::DATE THEN date_diff('day', birth, time) / 365.25 END;
"""
_PLACES = 100  # Positions leave this much room for the codes that one cell lists.


def events_sql(decimal: str, first_position: int, *, has_births: bool) -> str:
    """Reads `cells`, `spelling`, `time_texts`, `persons` and `ranges_by_unit`. It judges as `outcome_of` does."""
    number = partial(number_sql, decimal=decimal)
    birth = f"coalesce({time_sql('birth', 'births')}, persons.birth)" if has_births else "persons.birth"
    return f"""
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
            WHERE {IS_EVENT}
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
        FROM ranged"""
