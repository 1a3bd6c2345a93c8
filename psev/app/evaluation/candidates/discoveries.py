"""The disease-gene pairs that papers from `LATER` on were the first to report."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from psev.app.evaluation.candidates.variants import LATER, Variants
from psev.app.evaluation.links import FEWEST_QUERIES
from psev.app.models.candidates.known import catalog_of, disease_genes
from psev.core.arrays import Bools, Ints
from psev.core.errors import TooLittleDataError
from psev.engine.sparse import minus, ones_at, union
from psev.loaders.gwas.later import later_catalog, read_hetionet_table
from psev.loaders.gwas.leads import read_leads
from psev.loaders.tables import Reader, connect

_GENOME_WIDE = 5e-8


@dataclass(frozen=True, eq=False)
class Discoveries:
    diseases: Ints  # (diseases,) places among the graph's; each has a PSEV and a new gene
    truth: Bools  # (diseases, genes)
    excluded: Bools  # (diseases, genes) what anything earlier says of the pair
    named: csr_array  # (all diseases, genes) the pairs that earlier studies name, at any p-value
    note: str

    @classmethod
    def of(cls, variants: Variants) -> "Discoveries":
        inputs, background = variants.inputs, variants.background
        if not len(variants.known.catalog.traits):
            raise TooLittleDataError(f"It needs GWAS associations from before {LATER:%B %Y}.", "See [gwas].")
        sources, leads, source = inputs.settings.sources_folder, _later(variants.leads), "this run's Catalog"
        with connect(inputs.scratch) as db:
            reader = Reader(db, inputs.scratch)
            if not len(leads):
                path = later_catalog(sources)
                leads, source = _later(read_leads(reader, path, _GENOME_WIDE, sources, inputs.graph.nodes)), path.name
            listed = read_hetionet_table(reader, sources)

        genes, position = len(background.genes), inputs.run.graph.position
        pairs = np.array([[position[id] for id in pair] for pair in listed if set(pair) <= position.keys()], np.int32)
        disease, gene = pairs.reshape(-1, 2).T
        table = ones_at(disease, gene, (len(position), len(position)))[background.diseases]
        edges = disease_genes(variants.graph, background, lambda _: True)
        named = union(variants.known.catalog.disease_genes(genes), table[:, background.genes])
        excluded = union(edges, named)
        truth = minus(catalog_of(inputs.graph, background, leads).firm.disease_genes(genes), excluded)
        diseases = np.flatnonzero(np.diff(truth.indptr) * np.isin(background.diseases, inputs.run.psevs.nodes))
        if len(diseases) < FEWEST_QUERIES:
            raise TooLittleDataError(
                f"It needs {FEWEST_QUERIES} diseases with a PSEV and a new gene, and {source} has {len(diseases)}.",
                "Run `psev fetch` for the current Catalog, or load records that reach more diseases.",
            )
        note = f"{truth[diseases].nnz:,} new pairs of {len(diseases)} diseases, from {source}."
        return cls(diseases, truth[diseases].toarray() > 0, excluded[diseases].toarray() > 0, named, note)


def _later(leads: pa.Table) -> pa.Table:
    """An association with one of several traits has no term."""
    return leads.filter(pc.and_(pc.greater_equal(leads["date"], pa.scalar(LATER)), pc.is_valid(leads["term"])))
