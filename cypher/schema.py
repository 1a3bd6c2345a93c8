"""How knowledge is laid out in Neo4j: Hetionet's labels and properties, and a few labels of our own."""

import re
from collections.abc import Sequence

import numpy as np

from psev.core.arrays import Bools
from psev.core.codebook import Link
from psev.core.errors import InputError
from psev.core.graph import Graph, Node, Relation
from psev.core.identifiers import node_curie
from psev.core.store import CommonCode
from psev.cypher.database import Database
from psev.cypher.text import query

FORMAT = 1

CODE, STATE, BASELINE = "EhrCode", "PsevState", "PsevBaseline"
RESULT, DRAFT, DISCARDED = "PsevResult", "PsevDraft", "PsevDiscarded"
OWN_LABELS = (CODE, STATE, BASELINE, RESULT, DRAFT, DISCARDED)
CODE_LINK = "MAPS_TO"

Properties = dict[str, object]

_FILE_NAME = re.compile(r".*\.(sif|tsv|csv|txt|gz|parquet|jsonl?|xlsx?)", re.IGNORECASE)


def labels_of(graph: Graph) -> list[str]:
    labels = sorted({node.type for node in graph.nodes})
    if taken := set(labels) & set(OWN_LABELS):
        raise InputError(f"The graph has nodes of type {min(taken)}, a label that psev uses.", "Rename that type.")
    return labels


def node_properties(node: Node) -> Properties:
    """Hetionet's identifiers mostly lack their prefix, and its genes' are numbers."""
    local = node.id.partition(":")[2]
    identifier = local if node_curie(node.type, local) == node.id else node.id
    is_number = node.type == "Gene" and re.fullmatch(r"[1-9][0-9]{0,17}", identifier)
    return {"curie": node.id, "identifier": int(identifier) if is_number else identifier, "name": node.name}


def has_properties(graph: Graph) -> Bools:
    """For each edge. One with evidence always names its source."""
    return np.array([bool(_relation_properties(relation)) for relation in graph.relations], bool)[graph.relation]


def edge_properties(graph: Graph, edge: int) -> Properties:
    return {
        **_relation_properties(graph.relations[graph.relation[edge]]),
        **graph.evidence.get(graph.edge_key(edge), {}),
    }


def _relation_properties(relation: Relation) -> Properties:
    """The name of a file is not worth a property on millions of edges."""
    return {} if all(map(_FILE_NAME.fullmatch, relation.sources)) else {"sources": list(relation.sources)}


def code_properties(code: str, common: CommonCode) -> Properties:
    return {"curie": code, "name": common.description or code, "patients": common.patients}


def link_properties(link: Link) -> Properties:
    return {"route": link.route, "outcome": link.outcome} if link.outcome else {"route": link.route}


def create_indexes(database: Database, labels: Sequence[str]) -> None:
    indexes = [(label, property) for label in labels for property in ("identifier", "name")]
    indexes += [(CODE, "curie"), (RESULT, "curie"), (RESULT, "name")]
    database.rows(query("drop_name_search"))
    database.together(query("create_constraint", label=label) for label in labels)
    database.together(
        [
            *(query("create_index", label=label, property=property) for label, property in indexes),
            query("create_name_search", labels=labels),
        ]
    )
    database.rows(query("await_indexes"))
