"""The files in a sources folder that the GWAS loader reads."""

from pathlib import Path

from psev.loaders.mapping.files import DO_REFERENCES, DO_TERMS, MONDO_DOID
from psev.loaders.sources import Need, require
from psev.loaders.tables import Reader, read_table

CURRENT_CATALOG = "gwas/gwas-catalog-associations.tsv.gz"
CATALOG_2015 = "gwas/gwas_catalog_v1.0.1-downloaded_2015-06-08.tsv.gz"

_SSSOM = {"term": "subject_id", "label": "subject_label", "other": "object_id"}
_VOCABULARIES = {
    "efo_references": ("gwas/efo_dbxrefs.tsv.gz", {"term": "Subject", "other": "Object"}),
    "efo_parents": ("gwas/efo_entailed_edges.tsv.gz", {"term": "Subject", "parent": "Object"}),
    "do_terms": (DO_TERMS, {"term": "id", "label": "label", "parent": "subClassOf"}),
    "do_references": (DO_REFERENCES, {"term": "id", "other": "xref"}),
    "mondo_doid": (MONDO_DOID, _SSSOM),
    "mondo_efo": ("vocab/mondo/mondo_exactmatch_efo.sssom.tsv.gz", _SSSOM),
    "symbols": ("vocab/genes/symbols-human.tsv.gz", {"id": "GeneID", "type": "type", "symbol": "symbol"}),
}
GWAS_VOCABULARY_FILES = tuple(name for name, _ in _VOCABULARIES.values())


def gwas_need(*files: str) -> Need:
    return Need("gwas", files, "GWAS edges are on, unless [gwas] has `enabled = false`.")


def default_catalog(sources: Path) -> str:
    """The current one, unless the folder has only that of 2015."""
    is_old = (sources / CATALOG_2015).is_file() and not (sources / CURRENT_CATALOG).is_file()
    return CATALOG_2015 if is_old else CURRENT_CATALOG


def read_vocabulary(reader: Reader, sources: Path, vocabulary: str) -> str:
    """The name of the DuckDB table that now holds it."""
    name, columns = _VOCABULARIES[vocabulary]
    require(sources, [gwas_need(name)])
    return read_table(reader, sources / name, columns).name
