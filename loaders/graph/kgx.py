"""KGX tables: Biolink nodes, and edges with a subject, a predicate and an object."""

import re
from functools import cache
from pathlib import Path

from psev.core.errors import InputError
from psev.core.graph import Graph, Node
from psev.core.identifiers import DISEASE, SYMPTOM, fold, node_type
from psev.core.settings import GraphSettings
from psev.loaders.graph.edges import join_edges, leave_out, plain_edge_type
from psev.loaders.tables import Reader, Table, read_table

_ANY_TYPE = "NamedThing"
# The narrower first, as a node may list every class above its own.
_CATEGORIES = {
    "Gene": "gene",
    DISEASE: "disease",
    SYMPTOM: "phenotypicfeature",
    "Compound": "drug smallmolecule chemicalsubstance",
    "Protein": "protein",
    "Pathway": "pathway",
    "MolecularFunction": "molecularactivity",
    "BiologicalProcess": "biologicalprocess",
    "CellularComponent": "cellularcomponent",
    "Cell": "cell",
    "Anatomy": "anatomicalentity grossanatomicalstructure",
}
_CHEMICAL = {"chemicalentity", "molecularentity", "molecularmixture"}
_ABSTRACT = {"entity", "namedthing", "biologicalentity", "ontologyclass", "thingwithtaxon", "physicalessence"}
_PREFIXES = {
    "Gene": "ncbigene hgnc mgi rgd zfin fb wb sgd pombase xenbase",
    DISEASE: "mondo doid",
    SYMPTOM: "hp",
    "Compound": "drugbank chebi chemblcompound pubchemcompound",
    "Pathway": "react",
    "Anatomy": "uberon",
}
_TYPE_OF_PREFIX = {prefix: type for type, prefixes in _PREFIXES.items() for prefix in prefixes.split()}
_SOURCE_COLUMNS = ("primary_knowledge_source", "knowledge_source", "aggregator_knowledge_source", "provided_by")


def read_kgx(reader: Reader, settings: GraphSettings, sources: Path) -> Graph:
    """Without a file of nodes, the nodes are the ends of the edges."""
    if not settings.edges:
        raise InputError("The KGX graph has no edges.", "Name its files as `nodes` and `edges` under [graph].")
    edges = [_read_edges(reader, path) for path in settings.edges]
    if settings.nodes:
        table = read_table(reader, settings.nodes, "id category", "name", quotes="spaces")
        is_bad = "coalesce(id, name, category) IS NOT NULL AND NOT coalesce(id LIKE '%_:_%', false)"
        table.refuse(is_bad, "the node has no id, or one that is no CURIE.", "Write it with its prefix: HGNC:10848.")
        rows = f"SELECT id, name, category FROM {table.name}"
    else:
        rows = " UNION ALL ".join(
            f"SELECT {end} AS id, NULL::VARCHAR AS name, {end}_category AS category FROM {table.name}"
            for table in edges
            for end in ("source", "target")
        )
    # KGX merges the rows that share an id.
    merged = reader.db.execute(
        f"""SELECT id, coalesce(min(name), id), coalesce(string_agg(DISTINCT category, '|' ORDER BY category), '')
        FROM ({rows}) WHERE id IS NOT NULL GROUP BY id"""
    ).fetchall()
    nodes = {id: Node(id, name, _node_type(categories, id.partition(":")[0])) for id, name, categories in merged}
    return join_edges(nodes, settings.nodes or settings.edges[0], edges, plain_edge_type)


def _read_edges(reader: Reader, path: Path) -> Table:
    required = {"source": "subject", "kind": "predicate", "target": "object"}
    optional = {"negated": "negated", "source_category": "subject_category", "target_category": "object_category"}
    table = read_table(reader, path, required, optional | {name: name for name in _SOURCE_COLUMNS}, quotes="spaces")
    table.add_columns(f"coalesce({', '.join(_SOURCE_COLUMNS)}) AS sources")
    leave_out(table, "lower(negated) IN ('true', 't', 'yes', '1')", "negated edges")
    return table


@cache
def _node_type(categories: str, prefix: str) -> str:
    names = {fold(name): name for name in re.findall(r"(?:(?i:biolink):)?(\w[\w ]*)", categories)}
    for type, known in _CATEGORIES.items():
        if names.keys() & known.split():
            return type
    if names.keys() & _CHEMICAL:
        return "Compound"
    own = next((name for folded, name in names.items() if folded not in _ABSTRACT), _ANY_TYPE)
    return _TYPE_OF_PREFIX.get(fold(prefix)) or node_type(own.strip())
