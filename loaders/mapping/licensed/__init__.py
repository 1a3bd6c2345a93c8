"""Vocabularies that users bring under their own licences. Only what concerns the extract's codes is kept."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

import pyarrow as pa

from psev.core.codes import OMOP
from psev.core.errors import InputError
from psev.core.settings import MappingSettings
from psev.loaders.mapping.licensed.leads import Lead
from psev.loaders.mapping.licensed.omop import has_concepts, omop_concepts, omop_leads
from psev.loaders.mapping.licensed.umls import umls_leads
from psev.loaders.tables import Reader


def read_leads(
    reader: Reader, settings: MappingSettings, own_folders: Sequence[Path], codes: Collection[str]
) -> dict[str, list[Lead]]:
    found = [each for folder in _omop_folders(settings, own_folders) for each in omop_leads(reader, folder, codes)]
    if settings.umls:
        found += umls_leads(reader, settings.umls, codes)
    leads: dict[str, list[Lead]] = {}
    for code, lead in found:
        leads.setdefault(code, []).append(lead)
    return leads


def read_descendants(
    reader: Reader, settings: MappingSettings, own_folders: Sequence[Path], codes: Collection[str]
) -> pa.Table | None:
    """For each `concept`, which of the events' codes and concepts are the `same`, and which are at or `below` it.

    `below` is null if no CONCEPT_ANCESTOR tells anything about them.
    """
    if not (folders := _omop_folders(settings, own_folders)):
        return None
    concepts = reader.db.execute("SELECT DISTINCT concept FROM events WHERE concept IS NOT NULL").fetchall()
    wanted = {*codes, *(f"{OMOP}:{concept}" for (concept,) in concepts)}
    same: dict[str, list[str]] = defaultdict(list)
    below: dict[str, list[str]] = defaultdict(list)
    rows = sorted({row for folder in folders for row in omop_concepts(reader, folder, wanted) if row[1]})
    for code, concept, relation in rows:
        below[concept].append(code)
        same[concept] += [code] * (relation == "self")
    has_ancestors = any(relation == "ancestor" for _, _, relation in rows)
    columns = {"same": same.values(), "below": below.values() if has_ancestors else [None] * len(below)}
    lists = {name: pa.array(list(column), pa.list_(pa.string())) for name, column in columns.items()}
    return pa.table({"concept": pa.array(list(below), pa.string()), **lists})


def _omop_folders(settings: MappingSettings, own_folders: Sequence[Path]) -> list[Path]:
    """`own_folders` are OMOP extracts, which may or may not have come with their vocabulary."""
    folders = [folder for folder in own_folders if has_concepts(folder)]
    if settings.omop:
        if not has_concepts(settings.omop):
            remedy = "Set `omop` under [mapping] to the folder of an unzipped Athena download."
            raise InputError.at(settings.omop, "this is not a folder with a CONCEPT table.", remedy)
        folders.append(settings.omop)
    return list(dict.fromkeys(folders))
