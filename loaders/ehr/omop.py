"""The OMOP Common Data Model 5.3 and 5.4, with or without its vocabulary tables."""

from collections.abc import Iterator, Mapping

import pyarrow as pa

from psev.core.codes import DRUG_NAME, ICD_SYSTEMS, LOINC, NDC
from psev.loaders.ehr.events import Intake
from psev.loaders.ehr.folders import Folder, read_columns
from psev.loaders.ehr.spelling import BMI, EITHER_ICD, FORMS, is_snomed, readings
from psev.loaders.tables import Table, quoted

_BMI_CONCEPT = 3038553
_OPERATORS = {"<": (4171756,), "≤": (4171754,), ">": (4172704,), "≥": (4171755,)}
_FLAGS = {
    "high": (4328749, 45876384),
    "low": (4267416, 45881666),
    "abnormal": (4135493, 45878745, 9191, 45884084),
    "normal": (4069590, 45884153, 9189, 45878583),
}
_SEXES = {"male": (8507,), "female": (8532,)}
# Some local codes look like ICD's or SNOMED's by chance, but most do not.
_LEAST_SHARE = 0.8
_CONCEPTS = """LEFT JOIN omop_concepts AS standard ON standard.id = identifier(concept_id)
    LEFT JOIN omop_concepts AS original ON original.id = identifier(source_concept_id)"""

Choice = tuple[str, str, str]
"""SQL for a condition, and for the system and the code of the rows that meet it."""

_STANDARD = ("standard.id IS NOT NULL", "standard.system", "standard.code")
_ORIGINAL = ("original.id IS NOT NULL", "original.system", "original.code")
_BARE_CONCEPT = ("identifier(concept_id) != '0'", "'OMOP'", "identifier(concept_id)")


def recognises(folder: Folder) -> bool:
    return any(map(folder.parts_of, ("condition_occurrence", "drug_exposure"))) or all(
        map(folder.parts_of, ("person", "measurement"))
    )


def read(intake: Intake) -> None:
    folder = Folder(intake.settings.path)
    _read_concepts(intake, folder)
    _read_people(intake, folder)
    for table in _tables(intake, folder, "condition_occurrence", "condition", "condition_start"):
        # The billed code is what the mapping knows best, and is never vaguer than its standard concept.
        billed = (f"original.system IN {ICD_SYSTEMS}", *_ORIGINAL[1:])
        _add(intake, table, [billed, _STANDARD, _ORIGINAL, *_by_source_value(intake, table), _BARE_CONCEPT])
    for table in _tables(intake, folder, "drug_exposure", "drug", "drug_exposure_start"):
        ndc, name = _shaped(FORMS[NDC], NDC), _shaped(FORMS[DRUG_NAME], DRUG_NAME)
        _add(intake, table, [_STANDARD, _ORIGINAL, ndc, name, _BARE_CONCEPT])
    results = """value_as_number value_as_concept_id value_source_value operator_concept_id
        unit_concept_id unit_source_value range_low range_high"""
    for table in _tables(intake, folder, "measurement", "measurement", "measurement", results):
        bmi = (f"concept_id = '{_BMI_CONCEPT}'", f"'{LOINC}'", f"'{BMI}'")
        operator = _named("operator_concept_id", _OPERATORS)
        _add(
            intake,
            table,
            [_STANDARD, _ORIGINAL, bmi, _shaped(FORMS[LOINC], LOINC), _BARE_CONCEPT],
            "LEFT JOIN omop_concepts AS unit ON unit.id = identifier(unit_concept_id)",
            value=f"coalesce(coalesce({operator}, '') || filled(value_as_number), value_source_value)",
            unit="coalesce(unit.code, unit_source_value)",
            is_measurement="true",
            low="range_low",
            high="range_high",
            flag=_named("value_as_concept_id", _FLAGS),
        )


def _read_concepts(intake: Intake, folder: Folder) -> None:
    if own := folder.parts_of("concept"):
        intake.vocabulary = own[0].parent.parent if own[0].parent.name.lower() == "concept" else own[0].parent
    elif intake.shared_vocabulary:
        folder = Folder(intake.shared_vocabulary)
    db = intake.reader.db
    db.execute("CREATE OR REPLACE TABLE omop_concepts (id VARCHAR, system VARCHAR, code VARCHAR, name VARCHAR)")
    for path in folder.parts_of("concept"):
        table = read_columns(
            intake.reader, path, "concept_id vocabulary_id concept_code", "concept_name", quotes="letters"
        )
        db.execute(
            f"""INSERT INTO omop_concepts SELECT DISTINCT ON (concept_id) concept_id,
                if(vocabulary_id = 'ICD10', 'ICD10WHO', upper(vocabulary_id)), concept_code, concept_name
            FROM {table.name} WHERE concept_id != '0' AND vocabulary_id IS NOT NULL AND concept_code IS NOT NULL"""
        )


def _read_people(intake: Intake, folder: Folder) -> None:
    optional = "gender_concept_id gender_source_value year_of_birth month_of_birth day_of_birth"
    for table in folder.tables(intake.reader, "person", "person_id", optional):
        month, day = (f"coalesce(nullif(identifier({part}_of_birth), '0'), '1')" for part in ("month", "day"))
        birth = f"identifier(year_of_birth) || '-' || {month} || '-' || {day}"
        sex = f"coalesce({_named('gender_concept_id', _SEXES)}, gender_source_value)"
        intake.add_people(table, "person_id", birth, sex=sex)


def _tables(intake: Intake, folder: Folder, name: str, domain: str, start: str, more: str = "") -> Iterator[Table]:
    optional = f"""source_value|{domain}_source_value source_concept_id|{domain}_source_concept_id
        event_date|{start}_date event_time|{start}_datetime visit_occurrence_id {more}"""
    return folder.tables(intake.reader, name, f"person_id concept_id|{domain}_concept_id", optional)


def _add(intake: Intake, table: Table, choices: list[Choice], joins: str = "", **results: str) -> None:
    """A row's code is the first of the choices that it meets, else its source value."""
    system, code = (
        f"CASE {' '.join(f'WHEN {choice[0]} THEN {choice[part]}' for choice in choices)} ELSE {otherwise} END"
        for part, otherwise in ((1, "'LOCAL'"), (2, "source_value"))
    )
    standard = "coalesce(standard.system || ':' || standard.code, 'OMOP:' || nullif(identifier(concept_id), '0'))"
    words = "if(regexp_matches(source_value, '[a-zA-Z]{3}'), source_value, NULL)"
    is_original = f"({code}) = original.code"
    intake.add(
        table,
        f"{_CONCEPTS} {joins}",
        person="person_id",
        visit="visit_occurrence_id",
        time="coalesce(filled(event_time), event_date)",
        system=system,
        code=code,
        concept="identifier(concept_id)",
        description=f"coalesce(if({is_original}, original.name, standard.name), {words})",
        aliases=f"concat_ws(chr(9), {standard}, original.system || ':' || original.code)",
        **results,
    )


def _by_source_value(intake: Intake, table: Table) -> list[Choice]:
    """For diagnoses with no concept to tell their system: the one in the settings, or the one that most of them fit."""
    if intake.settings.system:
        return [_shaped(r"\S*\d\S*", intake.settings.system)]
    values = intake.reader.db.execute(
        rf"""SELECT source_value, count(*) FROM {table.name} {_CONCEPTS}
        WHERE coalesce(standard.id, original.id) IS NULL AND regexp_full_match(source_value, '[a-zA-Z]?\d[\w.]+')
        GROUP BY ALL"""
    ).fetchall()
    systems = {
        value: system
        for value, _ in values
        if (system := "SNOMED" if is_snomed(value) else readings(EITHER_ICD, value) and EITHER_ICD)
    }
    if sum(rows for value, rows in values if value in systems) <= _LEAST_SHARE * sum(rows for _, rows in values):
        return []
    intake.reader.db.register("source_systems", pa.table({"value": list(systems), "name": list(systems.values())}))
    return [
        (f"source_value IN (SELECT value FROM source_systems WHERE name = '{name}')", f"'{name}'", "source_value")
        for name in (EITHER_ICD, "SNOMED")
    ]


def _shaped(pattern: str, system: str) -> Choice:
    return f"regexp_full_match(source_value, '{pattern}')", quoted(system), "source_value"


def _named(column: str, concepts: Mapping[str, tuple[int, ...]]) -> str:
    cases = (f"WHEN '{concept}' THEN '{name}'" for name, ids in concepts.items() for concept in ids)
    return f"CASE identifier({column}) {' '.join(cases)} END"
