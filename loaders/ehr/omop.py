"""The OMOP Common Data Model 5.3 and 5.4, with or without its vocabulary tables."""

from collections.abc import Iterable, Iterator, Mapping

import pyarrow as pa

from psev.core.codes import DRUG_NAME, ICD_SYSTEMS, LOINC, NDC, SNOMED, system_name
from psev.loaders.ehr.events import Intake
from psev.loaders.ehr.folders import Folder, read_standard_table
from psev.loaders.ehr.spelling import BMI_TEST, EITHER_ICD, FORMS, is_snomed, readings
from psev.loaders.tables import Table, quoted

_BMI_CONCEPTS = ("3038553", "4245997")  # LOINC's and SNOMED CT's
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
# Outside `condition_occurrence` most source values are no diagnoses, and HCPCS has codes such as S0630.
_SURELY_ICD = r"[VZ]\d\d\w*|[A-Z]\d\d\d?\.\w+"
_MAIN_TABLES = "person condition_occurrence drug_exposure measurement"
_TABLES_NOT_READ = ("procedure_occurrence", "device_exposure", "visit_occurrence", "death", "note")
_CONCEPTS = """LEFT JOIN omop_concepts AS standard ON standard.id = identifier(concept_id)
    LEFT JOIN omop_concepts AS original ON original.id = identifier(source_concept_id)"""
_UNITS = "LEFT JOIN omop_concepts AS unit ON unit.id = identifier(unit_concept_id)"
_RESULT_COLUMNS = "value_as_number value_as_concept_id unit_concept_id unit_source_value"

Choice = tuple[str, str, str]
"""SQL for a condition, and for the system and the code of the rows that meet it."""

# The billed code is what the mapping knows best, and is never vaguer than its standard concept.
_BILLED = (f"original.system IN {ICD_SYSTEMS}", "original.system", "original.code")
_BMI = (f"identifier(concept_id) IN {_BMI_CONCEPTS}", f"'{LOINC}'", f"'{BMI_TEST}'")
_STANDARD = ("standard.id IS NOT NULL", "standard.system", "standard.code")
_ORIGINAL = ("original.id IS NOT NULL", "original.system", "original.code")
_WITH_SYSTEM = (
    r"regexp_full_match(source_value, '(?i)(icd-?(9|10)(-?cm)?|snomed(ct)?|rxnorm|ndc|loinc): ?\S+')",
    "split_part(source_value, ':', 1)",
    "source_value",
)
_BARE_CONCEPT = ("identifier(concept_id) != '0'", "'OMOP'", "identifier(concept_id)")


def recognises(folder: Folder) -> bool:
    return any(map(folder.parts_of, ("condition_occurrence", "drug_exposure"))) or all(
        map(folder.parts_of, ("person", "measurement"))
    )


def doubts(folder: Folder) -> Iterator[str]:
    if folder.path.is_file():
        yield "This is one table of an OMOP extract. To read them all, give their folder as `path`."
        return
    yield from folder.lacks(_MAIN_TABLES)
    if not folder.parts_of("concept"):
        yield (
            "It has no CONCEPT table, so codes are taken from the source values, and most lab tests and drug products "
            "will reach no node. Set `omop` under [mapping] to an Athena download if you have one."
        )
    if passed_over := [name for name in _TABLES_NOT_READ if folder.parts_of(name)]:
        yield f"These tables are not read: {', '.join(passed_over)}."


def read(intake: Intake) -> None:
    folder = Folder(intake.settings.path)
    intake.notes += folder.lacks(_MAIN_TABLES)
    _read_concepts(intake, folder)
    _read_people(intake, folder)
    for table in _tables(intake, folder, "condition_occurrence", "condition", "condition_start"):
        _add(
            intake,
            table,
            [_BILLED, _STANDARD, _ORIGINAL, _WITH_SYSTEM, *_by_source_value(intake, table), _BARE_CONCEPT],
        )
    for table in _tables(intake, folder, "drug_exposure", "drug", "drug_exposure_start"):
        ndc, name = _shaped(FORMS[NDC], NDC), _shaped(FORMS[DRUG_NAME], DRUG_NAME)
        _add(intake, table, [_STANDARD, _ORIGINAL, _WITH_SYSTEM, ndc, name, _BARE_CONCEPT])
    _read_measurements(intake, folder)
    _read_observations(intake, folder)


def _read_measurements(intake: Intake, folder: Folder) -> None:
    results = f"{_RESULT_COLUMNS} value_source_value operator_concept_id range_low range_high"
    for table in _tables(intake, folder, "measurement", "measurement", "measurement", results):
        operator = _named("operator_concept_id", _OPERATORS)
        _add(
            intake,
            table,
            [_BILLED, _BMI, _STANDARD, _ORIGINAL, _WITH_SYSTEM, _shaped(FORMS[LOINC], LOINC), _BARE_CONCEPT],
            _UNITS,
            **_result_fields(),
            value=f"coalesce(coalesce({operator}, '') || filled(value_as_number), value_source_value)",
            is_measurement="true",
            low="range_low",
            high="range_high",
        )


def _read_observations(intake: Intake, folder: Folder) -> None:
    """ICD codes, as of a history or a status, and numbers. Any other concept may only ask what its value answers."""
    for table in _tables(intake, folder, "observation", "observation", "observation", _RESULT_COLUMNS):
        by_concept = [(f"{of}.system = '{LOINC}'", f"{of}.system", f"{of}.code") for of in ("standard", "original")]
        tests = [_BMI, *by_concept, _shaped(FORMS[LOINC], LOINC)]
        choices = [
            _BILLED,
            (f"source_value ILIKE 'ICD%' AND {_WITH_SYSTEM[0]}", *_WITH_SYSTEM[1:]),
            *((f"{test} AND filled(value_as_number) IS NOT NULL", system, code) for test, system, code in tests),
            *_icd_by_source_value(intake, table),
        ]
        reason = "observations that are neither an ICD code nor a LOINC test with a number"
        left_out = f"if({' OR '.join(choice[0] for choice in choices)}, NULL, '{reason}')"
        _add(intake, table, choices, _UNITS, **_result_fields(), value="value_as_number", left_out=left_out)


def _read_concepts(intake: Intake, folder: Folder) -> None:
    if own := folder.parts_of("concept"):
        intake.vocabulary = own[0].parent.parent if own[0].parent.name.lower() == "concept" else own[0].parent
    elif intake.shared_vocabulary:
        folder = Folder(intake.shared_vocabulary)
    db = intake.reader.db
    db.execute("CREATE OR REPLACE TABLE omop_concepts (id VARCHAR, system VARCHAR, code VARCHAR, name VARCHAR)")
    for path in folder.parts_of("concept"):
        table = read_standard_table(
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


def _result_fields() -> dict[str, str]:
    return {"unit": "coalesce(unit.code, unit_source_value)", "flag": _named("value_as_concept_id", _FLAGS)}


def _by_source_value(intake: Intake, table: Table) -> list[Choice]:
    """For diagnoses with no concept to tell their system: the one in the settings, or the one that most of them fit."""
    if intake.settings.system:
        return [_shaped(r"\S*\d\S*", intake.settings.system)]
    rows = _source_values(table, "coalesce(standard.id, original.id) IS NULL", r"[a-zA-Z]?\d[\w.]+")
    systems = _icd_systems(rows) | dict.fromkeys(filter(is_snomed, rows), SNOMED)
    return _listed(table, systems) if sum(map(rows.__getitem__, systems)) > _LEAST_SHARE * sum(rows.values()) else []


def _icd_by_source_value(intake: Intake, table: Table) -> list[Choice]:
    """The system in the settings is that of diagnoses, and may be another than ICD."""
    values, stated = (
        _source_values(table, "original.id IS NULL", _SURELY_ICD),
        system_name(intake.settings.system or ""),
    )
    return _listed(table, dict.fromkeys(values, stated) if stated in ICD_SYSTEMS else _icd_systems(values))


def _source_values(table: Table, condition: str, pattern: str) -> dict[str, int]:
    """Each with its number of rows."""
    query = f"""SELECT source_value, count(*) FROM {table.name} {_CONCEPTS}
        WHERE {condition} AND regexp_full_match(source_value, '{pattern}') GROUP BY ALL"""
    return dict(table.reader.db.execute(query).fetchall())


def _icd_systems(values: Iterable[str]) -> dict[str, str]:
    return {value: EITHER_ICD for value in values if readings(EITHER_ICD, value)}


def _listed(table: Table, systems: Mapping[str, str]) -> list[Choice]:
    table.reader.db.register("source_systems", pa.table({"value": list(systems), "name": list(systems.values())}))
    return [
        (f"source_value IN (SELECT value FROM source_systems WHERE name = '{name}')", f"'{name}'", "source_value")
        for name in sorted(set(systems.values()))
    ]


def _shaped(pattern: str, system: str) -> Choice:
    return f"regexp_full_match(source_value, '{pattern}')", quoted(system), "source_value"


def _named(column: str, concepts: Mapping[str, tuple[int, ...]]) -> str:
    cases = (f"WHEN '{concept}' THEN '{name}'" for name, ids in concepts.items() for concept in ids)
    return f"CASE identifier({column}) {' '.join(cases)} END"
