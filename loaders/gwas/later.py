"""The files that tell a later discovery from what was known."""

from pathlib import Path

from psev.core.errors import TooLittleDataError
from psev.loaders.gwas.files import CURRENT_CATALOG
from psev.loaders.tables import Reader, read_table

SAMPLE_2020 = "gwas/gwas_catalog_v1.0.2-associations_2020-04-30_sample.tsv.gz"
_HETIONET_TABLE = "gwas/gene-associations.tsv.gz"


def later_catalog(sources: Path) -> Path:
    for name in (CURRENT_CATALOG, SAMPLE_2020):
        if (sources / name).is_file():
            return sources / name
    raise TooLittleDataError(f"It needs a later Catalog, and {sources} has none.", "Run `psev fetch`.")


def read_hetionet_table(reader: Reader, sources: Path) -> list[tuple[str, str]]:
    """The diseases and genes, doubtful ones too, that Hetionet's authors drew from the 2015 Catalog, if it is there."""
    if not (sources / _HETIONET_TABLE).is_file():
        return []
    table = read_table(reader, sources / _HETIONET_TABLE, {"disease": "doid_code", "gene": "gene"})
    return reader.db.execute(f"SELECT disease, 'NCBIGene:' || gene FROM {table.name}").fetchall()
