"""What the database holds now, with its users' edits."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain

import numpy as np

from psev.core.arrays import Ints
from psev.core.codebook import Link
from psev.core.codes import parse_code
from psev.core.errors import StoreError
from psev.core.graph import Graph, Node, Relation
from psev.core.identifiers import NODE_TYPES, node_curie
from psev.core.progress import Advance
from psev.core.store import CommonCode
from psev.cypher.database import Database
from psev.cypher.schema import OWN_LABELS
from psev.cypher.text import query

BY_HAND = "neo4j"  # the source of an edge, and the route of a link, that a user made
_NODES_PER_READ = 1000
_READERS = 3


@dataclass(frozen=True, eq=False)
class StoredNodes:
    nodes: list[Node]
    handles: Ints  # (nodes,) Neo4j's own ids


def read_nodes(database: Database, baseline: Graph) -> StoredNodes:
    """The nodes of the knowledge graph: all but psev's own."""
    known_types = {*NODE_TYPES, *(node.type for node in baseline.nodes)}
    nodes: dict[str, Node] = {}
    handles = []
    for _, rows in database.rows(query("read_nodes"), own_labels=OWN_LABELS):
        for handle, labels, curie, identifier, name in rows:
            found = f"MATCH (n) WHERE id(n) = {handle}"
            if not labels or not (curie or identifier):
                remedy = f"Give it a label and a curie, or delete it. `{found} RETURN n` shows it."
                raise StoreError("A node in Neo4j has no label, or no curie or identifier.", remedy)
            # A user may have added a label as a tag.
            type = labels[0] if len(labels) == 1 else min(known_types.intersection(labels) or labels)
            id = curie or node_curie(type, identifier)
            if id in nodes:
                remedy = f"Give one its own curie, or delete it. `{found} RETURN n` shows it."
                raise StoreError(f"Two nodes in Neo4j have the id {id}.", remedy)
            nodes[id] = Node(id, name or id, type)
            handles.append(handle)
    return StoredNodes(list(nodes.values()), np.array(handles, np.int64))


def read_edges(database: Database, stored: StoredNodes, advance: Advance) -> Graph:
    """The graph among these nodes, with every edge's source given as `BY_HAND`."""

    def read(handles: Ints) -> list[tuple[str, Ints, Ints]]:
        parts: list[tuple[str, Ints, Ints]] = [
            (type, np.repeat(sources, [*map(len, targets)]), np.fromiter(chain.from_iterable(targets), np.int64))
            for type, sources, targets in database.rows(query("read_edges"), nodes=handles.tolist())
        ]
        advance(len(handles))
        return parts

    # Hubs lie together, so each read takes every so-manyth node.
    reads = len(stored.handles) // _NODES_PER_READ + 1
    with ThreadPoolExecutor(_READERS) as pool:
        parts = list(chain.from_iterable(pool.map(read, (stored.handles[first::reads] for first in range(reads)))))

    none = np.zeros(0, np.int64)
    source, target = (np.concatenate([none, *(part[end] for part in parts)]) for end in (1, 2))
    relation = np.repeat(np.arange(len(parts)), [len(part[1]) for part in parts] or none)
    position = np.full(max(stored.handles.max(initial=0), target.max(initial=0)) + 1, -1, np.int32)
    position[stored.handles] = np.arange(len(stored.handles))
    inside = position[target] >= 0
    relations = [Relation(type, (BY_HAND,)) for type, _, _ in parts]
    return Graph.of(stored.nodes, relations, position[source[inside]], position[target[inside]], relation[inside])


def read_codes(database: Database, stored: StoredNodes) -> dict[str, CommonCode]:
    node_ids = {handle: node.id for handle, node in zip(stored.handles.tolist(), stored.nodes, strict=True)}
    facts: dict[str, tuple[str | None, int]] = {}
    links = defaultdict(set)
    for curie, name, patients, handle, route, outcome in database.rows(query("read_codes")):
        code = parse_code(curie or "")
        if code is None:
            remedy = "Set its curie to a code with its system, such as ICD10CM:E11.9, or delete it."
            raise StoreError(f"An EhrCode node in Neo4j has the curie {curie!r}, which is no code.", remedy)
        if handle in node_ids:
            facts[code] = None if name == code else name, patients or 0
            links[code].add(Link(node_ids[handle], route or BY_HAND, (outcome or "").lower()))
    return {code: CommonCode(*facts[code], tuple(sorted(links[code]))) for code in sorted(links)}
