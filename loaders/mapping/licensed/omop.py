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
_DOMAINS: dict[str, Domain] = {"Condition": "diagnosis", "Drug": "drug", "Measurement": "lab"}
# In OMOP a plain ICD10 is WHO's.
_CURIE = f"if(vocabulary_id = 'ICD10', '{ICD10WHO}', upper(vocabulary_id)) || ':' || upper(trim(concept_code))"

# Each table, in order, adds to `reached` the concepts that it leads to from those already there.
_STEPS = {
    "concept": f"""SELECT code, concept_id, 'self', 'omop', 0 FROM wanted
        JOIN (SELECT concept_id, unnest([{_CURIE}, '{OMOP}:' || concept_id]) AS spelling FROM {{}}) USING (spelling)""",
    "concept_relationship": """SELECT code, concept_id_2, 'same', 'omop', 0
        FROM {} JOIN reached ON concept = concept_id_1::VARCHAR
        WHERE relation = 'self' AND relationship_id = 'Maps to' AND concept_id_1 != concept_id_2
            AND coalesce(invalid_reason::VARCHAR, '') NOT IN ('D', 'U')""",
    "concept_ancestor": """SELECT code, ancestor_concept_id, 'ancestor', 'omop-ancestor', min_levels_of_separation
        FROM {} JOIN reached ON concept = descendant_concept_id::VARCHAR
        WHERE relation != 'ancestor' AND ancestor_concept_id != descendant_concept_id""",
    "drug_strength": """SELECT code, ingredient_concept_id, 'ingredient', 'omop-strength', 0
        FROM {} JOIN reached ON concept = drug_concept_id::VARCHAR WHERE relation IN ('self', 'same')""",
}
_NAMES = f"""
    SELECT DISTINCT code, if(concept_class_id = 'Ingredient' AND relation = 'ancestor', 'ingredient', relation),
        {_CURIE}, coalesce(concept_name, ''), domain_id, route, distance
    FROM {{}} JOIN reached ON concept = concept_id::VARCHAR
    WHERE relation != 'ancestor' OR concept_class_id = 'Ingredient' OR domain_id = 'Condition' ORDER BY ALL"""


def has_concepts(folder: Path) -> bool:
    return folder.is_dir() and bool(Folder(folder).parts_of("concept"))


def omop_leads(reader: Reader, folder: Path, codes: Collection[str]) -> list[tuple[str, Lead]]:
    register_wanted(reader, codes)
    reader.db.execute(
        """CREATE OR REPLACE TEMP TABLE reached
        (code VARCHAR, concept VARCHAR, relation VARCHAR, route VARCHAR, distance INTEGER)"""
    )
    tables = Folder(folder)
    for table, step in _STEPS.items():
        for part in tables.parts_of(table):
            _query(reader, part, f"INSERT INTO reached {step}")
    return [
        (code, Lead(relation, other, name, _DOMAINS.get(domain, "other"), route, distance or 0))
        for part in tables.parts_of("concept")
        for code, relation, other, name, domain, route, distance in _query(reader, part, _NAMES)
        if other
    ]


def _query(reader: Reader, path: Path, query: str) -> list[tuple[Any, ...]]:
    """Runs a query whose `{}` stands for the table in this file."""
    with scanning(reader, path, _REMEDY):
        return reader.db.execute(query.format(_source(path)), [literal_glob(path)]).fetchall()


def _source(path: Path) -> str:
    if path.suffix.lower() == ".parquet":
        return "read_parquet($1, hive_partitioning = false)"
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        header = file.readline(1 << 16).decode(errors="replace")
    separator = max("\t,;|", key=header.count)
    # Athena quotes nothing, and some of its names start with a quote.
    quote = "" if separator == "\t" and '"' not in header else '"'
    return f"""read_csv($1, delim = '{separator}', quote = '{quote}', escape = '{quote}', header = true,
        all_varchar = true, null_padding = true, hive_partitioning = false)"""
