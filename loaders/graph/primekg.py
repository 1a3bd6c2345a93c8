"""PrimeKG's `kg.csv`: each row is an edge and describes both of its nodes."""

from pathlib import Path

from psev.core.errors import InputError
from psev.core.graph import Graph, Node
from psev.core.identifiers import DISEASE, SYMPTOM, fold, node_type
from psev.core.settings import GraphSettings
from psev.loaders.graph.edges import join_edges, leave_out, plain_edge_type
from psev.loaders.tables import Reader, Table, read_table

_GROUPED = "MONDO_grouped"
_TYPES = {
    "geneprotein": "Gene",
    "drug": "Compound",
    "disease": DISEASE,
    "effectphenotype": SYMPTOM,
    "exposure": "Exposure",
}
_PREFIXES = {
    "ncbi": "NCBIGene",
    "drugbank": "DRUGBANK",
    "hpo": "HP",
    "ctd": "MESH",
    "reactome": "REACT",
    "mondogrouped": _GROUPED,
}
_SEVEN_DIGITS = ("MONDO", "HP", "GO", "UBERON")
_NODE_COLUMNS = [f"{end}_{part}" for end in "xy" for part in ("id", "type", "source", "name")]


def read_primekg(reader: Reader, settings: GraphSettings, sources: Path) -> Graph:
    if settings.nodes or not settings.edges:
        raise InputError("PrimeKG is one table of edges.", "Under [graph], name kg.csv as `edges` and give no `nodes`.")
    tables = [_read_edges(reader, path) for path in settings.edges]
    ends = " UNION ALL ".join(
        f"SELECT {end}_id AS id, {end}_type AS type, {end}_source AS source, {end}_name AS name FROM {table.name}"
        for table in tables
        for end in "xy"
    )
    rows = reader.db.execute(
        f"""SELECT {_key("")}, min(id), min(type), min(source), min(name) FROM ({ends})
        WHERE id IS NOT NULL GROUP BY 1 ORDER BY 1"""
    ).fetchall()
    by_curie: dict[str, Node] = {}
    nodes = {}
    for key, id, type, source, name in rows:
        curie = _curie(source, id)
        nodes[key] = by_curie.setdefault(curie, Node(curie, name or curie, _TYPES.get(fold(type)) or node_type(type)))
    return join_edges(nodes, settings.edges[0], tables, plain_edge_type)


def grouped_diseases(id: str) -> list[str]:
    """The Mondo terms that PrimeKG merged into a node. Any other node has none."""
    prefix, _, members = id.partition(":")
    return [_curie("MONDO", member) for member in members.split("_")] if prefix == _GROUPED else []


def _key(end: str) -> str:
    """An id is unique only with its type and source."""
    return f"lower({end}type || '|' || {end}source || '|' || {end}id)"


def _curie(source: str, id: str) -> str:
    prefix, id = _PREFIXES.get(fold(source), source.upper()), id.removesuffix(".0").rpartition(":")[2]
    return f"{prefix}:{id.zfill(7) if prefix in _SEVEN_DIGITS else id}"


def _read_edges(reader: Reader, path: Path) -> Table:
    table = read_table(reader, path, {"kind": "relation", **{name: name for name in _NODE_COLUMNS}})
    x, y = _key("x_"), _key("y_")
    table.refuse(
        f"coalesce(kind, x_id, y_id) IS NOT NULL AND ({x} IS NULL OR {y} IS NULL)",
        "a node lacks its id, type or source.",
        "Fill them in, or delete the row.",
    )
    # Each edge is listed in both directions, and so has none. A drug comes first, as in Hetionet.
    is_forward = f"(lower(x_type) != 'drug', {x}) < (lower(y_type) != 'drug', {y})"
    ends = f"if({is_forward}, {x}, {y}) AS source, if({is_forward}, {y}, {x}) AS target"
    table.add_columns(f"{ends}, 'PrimeKG' AS sources")
    leave_out(table, "regexp_matches(lower(kind), '_(negative|absent)$')", "edges that say something is absent")
    return table
