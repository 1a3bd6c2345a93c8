"""OMOP vocabulary tables, as Athena ships them or a database exports them."""

import gzip
from collections.abc import Collection
from pathlib import Path
from typing import Any

from psev.core.codes import ICD10WHO, OMOP, Domain
from psev.loaders.ehr.folders import Folder
from psev.loaders.mapping.licensed.leads import Lead, register_wanted, scanning
from psev.loaders.tables import Reader, literal_glob

_REMEDY = "Use the table as Athena ships it, or export it again with its header, as CSV in UTF-8 or as Parquet."
_DOMAINS: dict[str, Domain] = {"condition": "diagnosis", "drug": "drug", "measurement": "lab"}
# In OMOP a plain ICD10 is WHO's.
_CURIE = f"if(upper(vocabulary_id) = 'ICD10', '{ICD10WHO}', upper(vocabulary_id)) || ':' || upper(concept_code)"

# Each table, in order, adds to `reached` the concepts that it leads to from those already there.
_STEPS = {
    "concept": f"""SELECT code, concept_id, 'self', 'omop', 0 FROM wanted
        JOIN (SELECT concept_id, unnest([{_CURIE}, '{OMOP}:' || try_cast(concept_id AS BIGINT)]) AS spelling
            FROM {{}}) USING (spelling)""",
    "concept_relationship": """SELECT code, concept_id_2, 'same', 'omop', 0
        FROM {} JOIN reached ON concept = try_cast(concept_id_1 AS BIGINT)
        WHERE relation = 'self' AND lower(relationship_id) = 'maps to' AND concept_id_1 != concept_id_2
            AND coalesce(invalid_reason, '') NOT IN ('D', 'U')""",
    "concept_ancestor": """SELECT code, ancestor_concept_id, 'ancestor', 'omop-ancestor', min_levels_of_separation
        FROM {} JOIN reached ON concept = try_cast(descendant_concept_id AS BIGINT)
        WHERE relation != 'ancestor' AND ancestor_concept_id != descendant_concept_id""",
    "drug_strength": """SELECT code, ingredient_concept_id, 'ingredient', 'omop-strength', 0
        FROM {} JOIN reached ON concept = try_cast(drug_concept_id AS BIGINT) WHERE relation IN ('self', 'same')""",
}
_NAMES = f"""
    SELECT DISTINCT code,
        if(lower(concept_class_id) = 'ingredient' AND relation = 'ancestor', 'ingredient', relation),
        {_CURIE}, coalesce(concept_name, ''), lower(domain_id), route, distance
    FROM {{}} JOIN reached ON concept = try_cast(concept_id AS BIGINT)
    WHERE relation != 'ancestor' OR lower(concept_class_id) = 'ingredient' OR lower(domain_id) = 'condition'
    ORDER BY ALL"""
_ABOVE = f"""
    SELECT DISTINCT code, unnest([{_CURIE}, '{OMOP}:' || concept]), relation
    FROM {{}} JOIN reached ON concept = try_cast(concept_id AS BIGINT) WHERE relation != 'ingredient'"""


def has_concepts(folder: Path) -> bool:
    return folder.is_dir() and bool(Folder(folder).parts_of("concept"))


def omop_leads(reader: Reader, folder: Path, codes: Collection[str]) -> list[tuple[str, Lead]]:
    tables = _reach(reader, folder, codes)
    return [
        (code, Lead(relation, other, name, _DOMAINS.get(domain, "other"), route, distance or 0))
        for part in tables.parts_of("concept")
        for code, relation, other, name, domain, route, distance in _query(reader, part, _NAMES)
        if other
    ]


def omop_concepts(reader: Reader, folder: Path, codes: Collection[str]) -> list[tuple[str, str, str]]:
    """Each code with each concept at or above it, by id and by code, and how it was reached."""
    return [row for part in _reach(reader, folder, codes).parts_of("concept") for row in _query(reader, part, _ABOVE)]


def _reach(reader: Reader, folder: Path, codes: Collection[str]) -> Folder:
    register_wanted(reader, codes)
    reader.db.execute(
        """CREATE OR REPLACE TEMP TABLE reached
        (code VARCHAR, concept BIGINT, relation VARCHAR, route VARCHAR, distance INTEGER)"""
    )
    tables = Folder(folder)
    for table, step in _STEPS.items():
        for part in tables.parts_of(table):
            _query(reader, part, f"INSERT INTO reached {step}")
    return tables


def _query(reader: Reader, path: Path, query: str) -> list[tuple[Any, ...]]:
    """Runs a query whose `{}` stands for the table in this file."""
    with scanning(reader, path, _REMEDY):
        trimmed = f"(SELECT trim(COLUMNS(*)::VARCHAR) FROM {_source(path)})"
        return reader.db.execute(query.format(trimmed), [literal_glob(path)]).fetchall()


def _source(path: Path) -> str:
    if path.suffix.lower() == ".parquet":
        return "read_parquet($1, hive_partitioning = false)"
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        header = file.readline(1 << 16).decode(errors="replace")
    separator = max("\t,;|", key=header.count)
    # Athena quotes nothing, and some of its names start with a quote.
    quote = "" if separator == "\t" and '"' not in header else '"'
    # Only the serial scanner takes both short rows and line breaks inside quotes.
    return f"""read_csv($1, delim = '{separator}', quote = '{quote}', escape = '{quote}', header = true,
        all_varchar = true, null_padding = true, parallel = {not quote}, hive_partitioning = false)"""
