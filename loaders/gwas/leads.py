"""All that a Catalog says of each gene: suggestive associations, the authors' own genes, and places on the genome."""

from collections.abc import Sequence
from math import log10
from pathlib import Path

import pyarrow as pa

from psev.core.graph import Node
from psev.loaders.gwas.catalog import choose_hits, read_catalog
from psev.loaders.gwas.ccs import Ccs
from psev.loaders.gwas.files import read_vocabulary
from psev.loaders.gwas.genes import link_genes, symbols_in
from psev.loaders.gwas.ontology import Ontology
from psev.loaders.gwas.traits import link_traits
from psev.loaders.tables import Reader, Table

LEADS = "gwas_leads"
_SCHEMA = pa.schema(
    {
        "trait": pa.string(),
        "term": pa.string(),
        "diseases": pa.list_(pa.string()),
        "gene": pa.string(),
        "is_mapped": pa.bool_(),
        "study": pa.string(),
        "date": pa.date32(),
        "place": pa.float64(),
        "is_significant": pa.bool_(),
    }
)
NO_LEADS = pa.Table.from_batches([], _SCHEMA)  # `empty_table` would import pandas.
# The weakest associations that the Catalog lists.
_SUGGESTIVE = 1e-5
_REPORTED = pa.schema({"locus": pa.int64(), "gene": pa.string()})

# A position is a whole number, so a mark before three digits groups thousands.
_LEADS = r"""
    WITH genes AS (
        SELECT locus, gene, max(is_mapped) AS is_mapped
        FROM (SELECT locus, gene, true AS is_mapped FROM gwas_genes UNION ALL SELECT *, false FROM gwas_reported)
        GROUP BY locus, gene),
    places AS (
        SELECT variant, min(1e9 * chromosome + position) AS place FROM (
            SELECT variant, try_cast(replace(replace(upper(chromosome), 'X', '23'), 'Y', '24') AS DOUBLE) AS chromosome,
                try_cast(regexp_replace(position, '[.,\pZ](\d\d\d)\b', '\1', 'g') AS DOUBLE) AS position
            FROM {places})
        WHERE chromosome BETWEEN 1 AND 24 AND position BETWEEN 0 AND 5e8 GROUP BY variant)
    SELECT DISTINCT trait, term, diseases, gene, is_mapped, study, date, place,
        neg_log10_p >= {strength} AS is_significant
    FROM gwas_hits JOIN gwas_traits USING (analysis) JOIN genes USING (locus) LEFT JOIN places USING (variant)
    ORDER BY ALL"""


def read_leads(reader: Reader, path: Path, p: float, sources: Path, nodes: Sequence[Node]) -> pa.Table:
    """Those of a Catalog that gives no edges."""
    ontology = Ontology(reader, sources, nodes, Ccs(reader.db))
    return leads_of(read_catalog(reader, path, p), p, ontology, read_vocabulary(reader, sources, "symbols"), nodes)


def leads_of(catalog: Table, p: float, ontology: Ontology, symbols: str, nodes: Sequence[Node]) -> pa.Table:
    """A row for each association and gene. Those that are significant at `p` and mapped are the GWAS edges' own.

    It replaces the DuckDB tables that the edges were made from.
    """
    db = catalog.reader.db
    choose_hits(catalog, max(p, _SUGGESTIVE))
    link_traits(db, ontology)
    link_genes(catalog.reader, symbols, nodes)

    gene_of = {node.name: node.id for node in nodes if node.type == "Gene"}
    loci = db.execute("SELECT DISTINCT locus, reported FROM gwas_hits").fetchall()
    reported = [
        {"locus": locus, "gene": gene_of[each]} for locus, cell in loci for each in symbols_in(cell) if each in gene_of
    ]
    db.register("gwas_reported", pa.Table.from_pylist(reported, _REPORTED))
    return db.sql(_LEADS.format(places=catalog.name, strength=round(-log10(p), 4))).to_arrow_table().cast(_SCHEMA)
