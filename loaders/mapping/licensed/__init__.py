"""Vocabularies that users bring under their own licences. Only what concerns the extract's codes is kept."""

from collections.abc import Collection, Sequence
from pathlib import Path

from psev.core.errors import InputError
from psev.core.settings import MappingSettings
from psev.loaders.mapping.licensed.leads import Lead
from psev.loaders.mapping.licensed.omop import has_concepts, omop_leads
from psev.loaders.mapping.licensed.umls import umls_leads
from psev.loaders.tables import Reader


def read_leads(
    reader: Reader, settings: MappingSettings, own_folders: Sequence[Path], codes: Collection[str]
) -> dict[str, list[Lead]]:
    """`own_folders` are OMOP extracts, which may or may not have come with their vocabulary."""
    folders = [folder for folder in own_folders if has_concepts(folder)]
    if settings.omop:
        if not has_concepts(settings.omop):
            remedy = "Set `omop` under [mapping] to the folder of an unzipped Athena download."
            raise InputError.at(settings.omop, "this is not a folder with a CONCEPT table.", remedy)
        folders.append(settings.omop)
    found = [each for folder in dict.fromkeys(folders) for each in omop_leads(reader, folder, codes)]
    if settings.umls:
        found += umls_leads(reader, settings.umls, codes)
    leads: dict[str, list[Lead]] = {}
    for code, lead in found:
        leads.setdefault(code, []).append(lead)
    return leads
