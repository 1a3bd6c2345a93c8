"""The files in a sources folder that the GWAS loader reads."""

from pathlib import Path

from psev.loaders.sources import public_file
from psev.loaders.tables import Reader, read_table

CURRENT_CATALOG = "gwas/gwas-catalog-associations.tsv.gz"
CATALOG_2015 = "gwas/gwas_catalog_v1.0.1-downloaded_2015-06-08.tsv.gz"

_SSSOM = {"term": "subject_id", "label": "subject_label", "other": "object_id"}
_VOCABULARIES = {
    "efo_references": ("gwas/efo_dbxrefs.tsv.gz", {"term": "Subject", "other": "Object"}),
    "efo_parents": ("gwas/efo_entailed_edges.tsv.gz", {"term": "Subject", "parent": "Object"}),
    "do_terms": ("vocab/disease-ontology/HumanDO.tsv.gz", {"term": "id", "label": "label", "parent": "subClassOf"}),
    "do_references": ("vocab/disease-ontology/allXREFinDO.tsv.gz", {"term": "id", "other": "xref"}),
    "mondo_doid": ("vocab/mondo/mondo_exactmatch_doid.sssom.tsv.gz", _SSSOM),
    "mondo_efo": ("vocab/mondo/mondo_exactmatch_efo.sssom.tsv.gz", _SSSOM),
    "symbols": ("vocab/genes/symbols-human.tsv.gz", {"id": "GeneID", "type": "type", "symbol": "symbol"}),
}
GWAS_VOCABULARY_FILES = tuple(name for name, _ in _VOCABULARIES.values())


def default_catalog(sources: Path) -> Path:
    return sources / CURRENT_CATALOG if (sources / CURRENT_CATALOG).is_file() else _needed(sources, CATALOG_2015)


def read_vocabulary(reader: Reader, sources: Path, vocabulary: str) -> str:
    """The name of the DuckDB table that now holds it."""
    name, columns = _VOCABULARIES[vocabulary]
    return read_table(reader, _needed(sources, name), columns).name


def _needed(sources: Path, name: str) -> Path:
    return public_file(sources, name, "GWAS edges are on", "or set `enabled = false` under [gwas]")
