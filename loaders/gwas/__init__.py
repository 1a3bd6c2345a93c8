"""The GWAS Catalog to disease-gene edges, and to tables for the models that learn from genes."""

from dataclasses import dataclass

import pyarrow as pa

from psev.core.graph import Graph
from psev.core.settings import GraphSettings, Settings
from psev.loaders.gwas.catalog import choose_hits, read_catalog
from psev.loaders.gwas.ccs import Ccs
from psev.loaders.gwas.edges import with_gwas_edges
from psev.loaders.gwas.files import (
    CATALOG_2015,
    CURRENT_CATALOG,
    GWAS_VOCABULARY_FILES,
    default_catalog,
    gwas_need,
    read_vocabulary,
)
from psev.loaders.gwas.genes import link_genes
from psev.loaders.gwas.leads import LEADS, leads_of
from psev.loaders.gwas.ontology import Ontology
from psev.loaders.gwas.traits import link_traits
from psev.loaders.sources import Need
from psev.loaders.tables import Reader

__all__ = ["CATALOG_2015", "CURRENT_CATALOG", "GWAS_VOCABULARY_FILES", "Gwas", "gwas_needs", "read_gwas"]

_ASSOCIATIONS = """
    SELECT DISTINCT trait, term, term_name, diseases, ccs, gene, gene_from, variant, risk_allele,
        study, accession, date, neg_log10_p, direction
    FROM gwas_hits JOIN gwas_traits USING (analysis) JOIN gwas_genes USING (locus)"""
_CCS_GENES = """
    SELECT ccs, trait, term, gene, max(neg_log10_p) AS neg_log10_p, min(date) AS first_date
    FROM (SELECT * REPLACE (unnest(ccs) AS ccs) FROM gwas_associations) GROUP BY ccs, trait, term, gene"""
_CCSR_GENES = f"""
    SELECT DISTINCT ccsr, trait, term, gene FROM (SELECT *, unnest(ccs) AS number FROM ({_ASSOCIATIONS}))
    JOIN (SELECT DISTINCT ccsr, number FROM ccsr_codes) USING (number)"""


@dataclass(frozen=True)
class Gwas:
    graph: Graph
    tables: dict[str, pa.Table]
    """`gwas_associations`, and `_genes` and `_codes` of `ccs` and `ccsr`, and the leads."""
    notes: list[str]


def gwas_needs(settings: Settings) -> list[Need]:
    """None if GWAS is turned off, or if a graph other than the default names no file for it."""
    if not settings.gwas.enabled or (settings.gwas.path is None and settings.graph != GraphSettings()):
        return []
    catalog = [] if settings.gwas.path else [default_catalog(settings.sources_folder)]
    return [gwas_need(*catalog, *GWAS_VOCABULARY_FILES)]


def read_gwas(reader: Reader, settings: Settings, graph: Graph) -> Gwas | None:
    if not gwas_needs(settings):
        return None
    sources, db = settings.sources_folder, reader.db
    path = settings.gwas.path or sources / default_catalog(sources)
    catalog = read_catalog(reader, path, settings.gwas.p)
    choose_hits(catalog, settings.gwas.p)
    symbols = read_vocabulary(reader, sources, "symbols")
    ccs = Ccs(db)
    ontology = Ontology(reader, sources, graph.nodes, ccs)
    notes = link_traits(db, ontology)
    notes += link_genes(reader, symbols, graph.nodes)

    db.execute(f"CREATE OR REPLACE TABLE gwas_associations AS {_ASSOCIATIONS}")
    queries = {"gwas_associations": "FROM gwas_associations", "ccs_genes": _CCS_GENES, "ccs_codes": "FROM ccs_codes"}
    linked = with_gwas_edges(db, graph)
    ccs.refine(db)
    link_traits(db, ontology)
    queries |= {"ccsr_genes": _CCSR_GENES, "ccsr_codes": "SELECT ccsr, code FROM ccsr_codes"}
    tables = {name: db.sql(f"FROM ({query}) ORDER BY ALL").to_arrow_table() for name, query in queries.items()}
    tables[LEADS] = leads_of(catalog, settings.gwas.p, ontology, symbols, graph.nodes)
    summary = f"{len(linked.source) - len(graph.source):,} disease-gene edges at p <= {settings.gwas.p:g}."
    if path in (sources / CURRENT_CATALOG, sources / CATALOG_2015):
        # What a published Catalog lacks is nothing that its user can mend.
        return Gwas(linked, tables, [f"The GWAS Catalog ({path.name}) adds {summary}"])
    return Gwas(linked, tables, [f"{path.name}: {note}" for note in (summary, *notes)])
