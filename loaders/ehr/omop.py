"""The OMOP Common Data Model 5.3 and 5.4, with or without its vocabulary tables."""

from collections.abc import Iterator, Mapping

from psev.core.codes import DRUG_NAME, LOINC, NDC
from psev.loaders.ehr.events import Intake
from psev.loaders.ehr.folders import Folder, read_standard_table
from psev.loaders.ehr.omop_codes import (
    BARE_CONCEPT,
    BILLED,
    BMI,
    CONCEPTS,
    ORIGINAL,
    STANDARD,
    WITH_SYSTEM,
    Choice,
    by_source_value,
    icd_by_source_value,
    shaped,
)
from psev.loaders.ehr.spelling import FORMS
from psev.loaders.tables import Table

_OPERATORS = {"<": (4171756,), "≤": (4171754,), ">": (4172704,), "≥": (4171755,)}
_FLAGS = {
    "high": (4328749, 45876384),
    "low": (4267416, 45881666),
    "abnormal": (4135493, 45878745, 9191, 45884084),
    "normal": (4069590, 45884153, 9189, 45878583),
}
_SEXES = {"male": (8507,), "female": (8532,)}
_MAIN_TABLES = "person condition_occurrence drug_exposure measurement"
_TABLES_NOT_READ = ("procedure_occurrence", "device_exposure", "visit_occurrence", "death", "note")
_UNITS = "LEFT JOIN omop_concepts AS unit ON unit.id = identifier(unit_concept_id)"
_RESULT_COLUMNS = "value_as_number value_as_concept_id unit_concept_id unit_source_value"


def _named(column: str, concepts: Mapping[str, tuple[int, ...]]) -> str:
    cases = (f"WHEN '{concept}' THEN '{name}'" for name, ids in concepts.items() for concept in ids)
    return f"CASE identifier({column}) {' '.join(cases)} END"


_RESULT = {"unit": "coalesce(unit.code, unit_source_value)", "flag": _named("value_as_concept_id", _FLAGS)}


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
        guessed = by_source_value(table, intake.settings.system)
        _add(intake, table, [BILLED, STANDARD, ORIGINAL, WITH_SYSTEM, *guessed, BARE_CONCEPT])
    for table in _tables(intake, folder, "drug_exposure", "drug", "drug_exposure_start"):
        ndc, name = shaped(FORMS[NDC], NDC), shaped(FORMS[DRUG_NAME], DRUG_NAME)
        _add(intake, table, [STANDARD, ORIGINAL, WITH_SYSTEM, ndc, name, BARE_CONCEPT])
    _read_measurements(intake, folder)
    _read_observations(intake, folder)


def _read_measurements(intake: Intake, folder: Folder) -> None:
    results = f"{_RESULT_COLUMNS} value_source_value operator_concept_id range_low range_high"
    for table in _tables(intake, folder, "measurement", "measurement", "measurement", results):
        operator = _named("operator_concept_id", _OPERATORS)
        _add(
            intake,
            table,
            [BILLED, BMI, STANDARD, ORIGINAL, WITH_SYSTEM, shaped(FORMS[LOINC], LOINC), BARE_CONCEPT],
            _UNITS,
            **_RESULT,
            value=f"coalesce(coalesce({operator}, '') || filled(value_as_number), value_source_value)",
            is_measurement="true",
            low="range_low",
            high="range_high",
        )


def _read_observations(intake: Intake, folder: Folder) -> None:
    """ICD codes, as of a history or a status, and numbers. Any other concept may only ask what its value answers."""
    for table in _tables(intake, folder, "observation", "observation", "observation", _RESULT_COLUMNS):
        by_concept = [(f"{of}.system = '{LOINC}'", f"{of}.system", f"{of}.code") for of in ("standard", "original")]
        tests = [BMI, *by_concept, shaped(FORMS[LOINC], LOINC)]
        choices = [
            BILLED,
            (f"source_value ILIKE 'ICD%' AND {WITH_SYSTEM[0]}", *WITH_SYSTEM[1:]),
            *((f"{test} AND filled(value_as_number) IS NOT NULL", system, code) for test, system, code in tests),
            *icd_by_source_value(table, intake.settings.system),
        ]
        reason = "observations that are neither an ICD code nor a LOINC test with a number"
        left_out = f"if({' OR '.join(choice[0] for choice in choices)}, NULL, '{reason}')"
        _add(intake, table, choices, _UNITS, **_RESULT, value="value_as_number", left_out=left_out)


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
        f"{CONCEPTS} {joins}",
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
