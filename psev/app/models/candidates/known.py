"""A graph's disease-gene edges and the Catalog's leads, as the rankers take them."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from psev.app.models.candidates.associations import is_association
from psev.app.storage.files import read_table
from psev.app.storage.versions import Version
from psev.core.arrays import Ints
from psev.core.graph import Graph, Relation
from psev.core.identifiers import GWAS_EDGE
from psev.engine.candidates.background import Background
from psev.engine.candidates.history import Catalog, Hits, Known
from psev.engine.sparse import ones_at
from psev.loaders.gwas.leads import LEADS, NO_LEADS

_CATALOG_ALONE = ("GWAS Catalog",)


def stored_leads(snapshot: Version) -> pa.Table:
    path = snapshot.folder / f"{LEADS}.parquet"
    return read_table(path) if path.exists() else NO_LEADS


def known_of(graph: Graph, background: Background, leads: pa.Table) -> Known:
    def links(is_wanted: Callable[[Relation], bool]) -> csr_array:
        return disease_genes(graph, background, lambda each: is_association(each.type) and is_wanted(each))

    every, curated = links(lambda _: True), links(lambda relation: relation.type != GWAS_EDGE)
    attested = links(lambda relation: relation.sources != _CATALOG_ALONE)
    return Known(every, curated if curated.nnz else every, attested, catalog_of(graph, background, leads))


def disease_genes(graph: Graph, background: Background, is_wanted: Callable[[Relation], bool]) -> csr_array:
    """(diseases, genes), whichever way the edges point."""
    wanted = np.array([is_wanted(relation) for relation in graph.relations], bool)[graph.relation]
    source, target, size = graph.source[wanted], graph.target[wanted], len(graph.nodes)
    starts, ends = np.append(source, target), np.append(target, source)
    own = np.isin(starts, background.diseases)
    return csr_array(ones_at(starts[own], ends[own], (size, size))[background.diseases][:, background.genes])


def catalog_of(graph: Graph, background: Background, leads: pa.Table) -> Catalog:
    """Rows about a gene or a disease that has since left the graph are dropped."""

    def places(ids: pa.ChunkedArray, nodes: Ints) -> Ints:
        among = pa.array([graph.nodes[node].id for node in nodes], pa.string())
        return np.asarray(pc.index_in(ids, among).fill_null(-1).to_numpy())

    leads = leads.filter(places(leads["gene"], background.genes) >= 0)
    trait = _numbers(pc.coalesce(leads["term"], leads["trait"]))
    hits = Hits(
        *(trait, places(leads["gene"], background.genes), _numbers(leads["study"])),
        leads["date"].cast(pa.int32()).cast(pa.float64()).to_numpy(),
        *(leads[name].to_numpy() for name in ("place", "is_significant", "is_mapped")),
    )
    hit = pc.list_parent_indices(leads["diseases"]).to_numpy()
    disease = places(pc.list_flatten(leads["diseases"]), background.diseases)
    diseases = ones_at(hit[disease >= 0], disease[disease >= 0], (len(leads), len(background.diseases)))
    return Catalog(_commonest_names(trait, leads["trait"]), hits, diseases)


def _numbers(texts: pa.ChunkedArray) -> Ints:
    return np.asarray(pc.index_in(texts, texts.unique()).to_numpy())


def _commonest_names(trait: Ints, names: pa.ChunkedArray) -> list[str]:
    counts = pa.table({"trait": trait, "name": names}).group_by(["trait", "name"]).aggregate([([], "count_all")])
    ordered = counts.sort_by([("trait", "ascending"), ("count_all", "ascending"), ("name", "descending")])
    return list(dict(zip(ordered["trait"].to_pylist(), ordered["name"].to_pylist(), strict=True)).values())
