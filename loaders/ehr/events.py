"""The one table that every EHR format is read into, and the step from cells of text to it."""

import re
from collections.abc import Sequence

import pyarrow as pa

from psev.core.codebook import ABNORMAL, HIGH, LOW, NORMAL, UNJUDGED
from psev.core.codes import DRUG_SYSTEMS, ICD_SYSTEMS, LOINC, code_curie, parse_code, system_name, system_of
from psev.core.settings import EhrSettings
from psev.loaders.ehr.numbers import number_sql
from psev.loaders.ehr.times import read_times
from psev.loaders.tables import Reader, Table

MAX_DISTINCT_CODES = 2_000_000

_FLAGS = {
    HIGH: ("h", "hh", "hu", "hi", "high", "critical high", ">", "above"),
    LOW: ("l", "ll", "lu", "lo", "low", "critical low", "<", "below"),
    ABNORMAL: ("a", "aa", "abn", "abnormal", "critical", "pos", "positive", "*", "y", "yes", "true", "1"),
    NORMAL: ("n", "normal", "neg", "negative", "no", "false", "0"),
}


def create_events(reader: Reader) -> None:
    reader.db.execute(
        r"""
        CREATE TABLE events (
            person VARCHAR NOT NULL,
            visit VARCHAR,
            position BIGINT NOT NULL,  -- orders the events of a visit
            time TIMESTAMP,
            code VARCHAR NOT NULL,
            value DOUBLE,
            text VARCHAR,              -- a result that is no plain number, such as <0.01
            unit VARCHAR,
            low DOUBLE,
            high DOUBLE,
            outcome VARCHAR NOT NULL,  -- empty unless the event is a measurement
            age DOUBLE,                -- in years
            sex VARCHAR
        );
        CREATE MACRO filled(cell) AS CASE WHEN cell NOT IN
            ('NA', 'N/A', 'n/a', '#N/A', 'NULL', 'null', 'NaN', 'nan', 'None', '\N', '.', '-', '?') THEN cell END;
        -- A column of whole numbers with a gap comes out of pandas as 123.0.
        CREATE MACRO identifier(cell) AS CASE WHEN suffix(cell, '.0')
            THEN regexp_replace(cell, '^(-?\d+)\.0$', '\1') ELSE filled(cell) END;
        """
    )


def append_events(table: Table, settings: EhrSettings, code_columns: Sequence[str]) -> None:
    """Add a table whose columns have been read under the names of `Columns`. Each code is one event."""
    header_again = f"person = {_quoted(table.header[table.find(settings.columns.person or 'person') or 0])}"
    table.report(header_again, "rows that repeat the header")
    table.reader.db.execute(f"UPDATE {table.name} SET {_blank(table)} WHERE {header_again}")
    has_code = f"coalesce({', '.join(f'filled({column})' for column in code_columns)}) IS NOT NULL"
    is_event = f"filled(person) IS NOT NULL AND {has_code}"
    table.report(f"filled(person) IS NULL AND {has_code}", "rows with no person")
    table.report(f"person IS NOT NULL AND NOT {has_code}", "rows with no code")
    if not table.count_where(is_event)[0]:
        raise table.error("no row has both a person and a code.", "Check `columns` under [[ehr]] in psev.toml.")
    table.refuse(
        rf"{is_event} AND contains(person, '+') AND regexp_full_match(person, '\d([.,]\d+)?[eE]\+\d+')",
        "a person's id was rounded to scientific notation, so different people may share it.",
        "Export the table again with that column as text.",
    )

    cells = f"""(SELECT rowid, * EXCLUDE ({", ".join(code_columns)}), unnest([{", ".join(code_columns)}]) AS code,
        unnest(range({len(code_columns)})) AS place FROM {table.name} WHERE filled(person) IS NOT NULL)"""
    if len(code_columns) == 1:
        cells = f"""(SELECT rowid, * RENAME ({code_columns[0]} AS code), 0 AS place
            FROM {table.name} WHERE filled(person) IS NOT NULL)"""
    _spell_codes(table, settings, cells)
    read_times(table, is_event, settings.day_first)
    number = number_sql(table, is_event, settings.decimal)
    (first_position,) = table.reader.one("SELECT coalesce(max(position) + 1, 0) FROM events")
    table.reader.db.execute(
        f"""
        INSERT INTO events
        WITH typed AS (
            SELECT identifier(person) AS person, identifier(visit) AS visit,
                {first_position} + cell.rowid * {len(code_columns)} + place AS position,
                times.time, spelling.curie AS code, filled(value) AS written, {number("value")} AS value,
                CASE WHEN value[1] IN ('<', '>', '≤', '≥') THEN {number("ltrim(value, '<>≤≥= ')")} END AS bound,
                unit, {number("low")} AS low, {number("high")} AS high,
                CASE {" ".join(f"WHEN lower(flag) IN {names} THEN '{flag}'" for flag, names in _FLAGS.items())}
                    END AS flag,
                coalesce(spelling.measured,
                    coalesce(filled(value), filled(low), filled(high), filled(flag)) IS NOT NULL) AS measured,
                {number("rtrim(age, '+')")} / CASE lower(age_unit[1])
                    WHEN 'm' THEN 12 WHEN 'w' THEN 365.25 / 7 WHEN 'd' THEN 365.25 ELSE 1 END AS age,
                CASE WHEN lower(sex) IN ('f', 'female', 'woman', 'w') THEN 'female'
                    WHEN lower(sex) IN ('m', 'male', 'man') THEN 'male' ELSE lower(filled(sex)) END AS sex
            FROM {cells} AS cell
            JOIN spelling ON spelling.code = cell.code AND spelling.system IS NOT DISTINCT FROM cell.system
            LEFT JOIN times ON times.text = cell.time
        )
        SELECT person, visit, position, time, code, value, CASE WHEN value IS NULL THEN written END, unit,
            low, high,
            CASE WHEN NOT measured THEN ''
                WHEN flag != '{ABNORMAL}' THEN flag
                WHEN value > high OR (written[1] IN ('>', '≥') AND bound >= high) THEN '{HIGH}'
                WHEN value < low OR (written[1] IN ('<', '≤') AND bound <= low) THEN '{LOW}'
                WHEN flag IS NOT NULL THEN flag
                WHEN value IS NOT NULL AND coalesce(low, high) IS NOT NULL THEN '{NORMAL}'
                ELSE '{UNJUDGED}' END,
            age, sex
        FROM typed
        """
    )
    table.reader.db.execute(f"DROP TABLE {table.name}")


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "") + "'"


def _blank(table: Table) -> str:
    return ", ".join(f'"{column}" = NULL' for column in table.reader.db.table(table.name).columns)


def _spell_codes(table: Table, settings: EhrSettings, cells: str) -> None:
    """Make the view `spelling`: each system and code as written, with its CURIE."""
    written = table.reader.db.execute(
        f"""SELECT system, filled(system), code, min(rowid) AS first FROM {cells} WHERE filled(code) IS NOT NULL
        GROUP BY ALL ORDER BY first LIMIT {MAX_DISTINCT_CODES + 1}"""
    ).fetchall()
    if len(written) > MAX_DISTINCT_CODES:
        raise table.error(
            f"there are over {MAX_DISTINCT_CODES:,} different codes.", "Check that `columns.code` holds codes."
        )
    curies = []
    for _, system, code, rowid in written:
        curie = _curie(system or settings.system, code)
        if curie is None:
            raise table.error(
                "the code's system is not stated, and the same code can mean two things in two systems.",
                'Add system = "ICD10CM" (or "ICD9CM", or a name of your own) under [[ehr]] in psev.toml, '
                "or give every row a `system`.",
                rowid,
            )
        curies.append(curie)
    spelling = {
        "system": pa.array([row[0] for row in written], pa.string()),
        "code": [row[2] for row in written],
        "curie": curies,
        "measured": pa.array([_is_measured(system_of(curie)) for curie in curies], pa.bool_()),
    }
    table.reader.db.register("spelling", pa.table(spelling))


def _curie(system: str | None, code: str) -> str | None:
    own = parse_code(code) if re.match(r"[A-Za-z][\w -]*:", code) else None
    if system is None:
        return own
    system = system_name(system)
    return own if own and system_of(own) in (system, *ICD_SYSTEMS) else code_curie(system, code)


def _is_measured(system: str) -> bool | None:
    """None where the row decides, by having a result."""
    if system == LOINC:
        return True
    return False if system in ICD_SYSTEMS + DRUG_SYSTEMS else None
