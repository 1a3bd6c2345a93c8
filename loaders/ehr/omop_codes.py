"""The ways in which an OMOP row can tell its code: by its concepts, or by its source value."""

from collections.abc import Iterable, Mapping

import pyarrow as pa

from psev.core.codes import ICD_SYSTEMS, LOINC, SNOMED, system_name
from psev.loaders.ehr.spelling import BMI_TEST, EITHER_ICD, is_snomed, readings
from psev.loaders.tables import Table, quoted

_BMI_CONCEPTS = ("3038553", "4245997")  # LOINC's and SNOMED CT's
# Some local codes look like ICD's or SNOMED's by chance, but most do not.
_LEAST_SHARE = 0.8
# Outside `condition_occurrence` most source values are no diagnoses, and HCPCS has codes such as S0630.
_SURELY_ICD = r"[VZ]\d\d\w*|[A-Z]\d\d\d?\.\w+"
CONCEPTS = """LEFT JOIN omop_concepts AS standard ON standard.id = identifier(concept_id)
    LEFT JOIN omop_concepts AS original ON original.id = identifier(source_concept_id)"""

Choice = tuple[str, str, str]
"""SQL for a condition, and for the system and the code of the rows that meet it."""

# The billed code is what the mapping knows best, and is never vaguer than its standard concept.
BILLED = (f"original.system IN {ICD_SYSTEMS}", "original.system", "original.code")
BMI = (f"identifier(concept_id) IN {_BMI_CONCEPTS}", f"'{LOINC}'", f"'{BMI_TEST}'")
STANDARD = ("standard.id IS NOT NULL", "standard.system", "standard.code")
ORIGINAL = ("original.id IS NOT NULL", "original.system", "original.code")
WITH_SYSTEM = (
    r"regexp_full_match(source_value, '(?i)(icd-?(9|10)(-?cm)?|snomed(ct)?|rxnorm|ndc|loinc): ?\S+')",
    "split_part(source_value, ':', 1)",
    "source_value",
)
BARE_CONCEPT = ("identifier(concept_id) != '0'", "'OMOP'", "identifier(concept_id)")


def by_source_value(table: Table, system: str | None) -> list[Choice]:
    """For diagnoses with no concept to tell their system: the one in the settings, or the one that most of them fit."""
    if system:
        return [shaped(r"\S*\d\S*", system)]
    rows = _source_values(table, "coalesce(standard.id, original.id) IS NULL", r"[a-zA-Z]?\d[\w.]+")
    systems = _icd_systems(rows) | dict.fromkeys(filter(is_snomed, rows), SNOMED)
    return _listed(table, systems) if sum(map(rows.__getitem__, systems)) > _LEAST_SHARE * sum(rows.values()) else []


def icd_by_source_value(table: Table, system: str | None) -> list[Choice]:
    """The system in the settings is that of diagnoses, and may be another than ICD."""
    values = _source_values(table, "original.id IS NULL", _SURELY_ICD)
    stated = system_name(system or "")
    return _listed(table, dict.fromkeys(values, stated) if stated in ICD_SYSTEMS else _icd_systems(values))


def _source_values(table: Table, condition: str, pattern: str) -> dict[str, int]:
    """Each with its number of rows."""
    query = f"""SELECT source_value, count(*) FROM {table.name} {CONCEPTS}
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


def shaped(pattern: str, system: str) -> Choice:
    return f"regexp_full_match(source_value, '{pattern}')", quoted(system), "source_value"
