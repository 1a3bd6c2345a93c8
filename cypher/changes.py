"""Applies the difference between two loads of the sources, and touches nothing else.

Each step looks at what the database holds, so one that is cut short can simply be run again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from psev.core.arrays import Bools, Ints
from psev.core.graph import Graph, Node
from psev.core.progress import Advance, Progress, ignore
from psev.core.store import CommonCode, Knowledge
from psev.cypher import schema
from psev.cypher.contents import StoredNodes, read_codes, read_edges, read_nodes
from psev.cypher.database import Database
from psev.cypher.edge_keys import EdgeKeys, places
from psev.cypher.text import query

# A transaction's changes are held in the heap until it commits.
BATCH = 20_000

PropertyEdge = tuple[int, int, schema.Properties]


def apply_changes(database: Database, old: Knowledge, new: Knowledge, progress: Progress) -> Counter[str]:
    """Returns how many things of each kind were changed."""
    with progress.stage("Comparing with Neo4j"):
        stored = read_nodes(database, old.graph)
        present = read_edges(database, stored, ignore)
    changes = _Changes(database, stored)
    with progress.stage("Writing nodes to Neo4j"):
        changes.write_nodes(old.graph, new.graph)
    changes.write_edges(old.graph, new.graph, present, progress)
    with progress.stage("Writing codes to Neo4j"):
        changes.write_codes(old.codes, new.codes, read_codes(database, stored))
        changes.delete_nodes(old.graph, new.graph)
    return +changes.counts


def batches(size: int) -> Iterator[slice]:
    return (slice(start, start + BATCH) for start in range(0, size, BATCH))


def create_nodes(database: Database, label: str, nodes: Sequence[schema.Properties]) -> list[int]:
    """Returns Neo4j's ids for them."""
    made = (database.rows(query("create_nodes"), label=label, nodes=nodes[batch]) for batch in batches(len(nodes)))
    return [handle for ((handles,),) in made for handle in handles]


def create_property_edges(database: Database, type: str, edges: Sequence[PropertyEdge], advance: Advance) -> None:
    for batch in batches(len(edges)):
        database.rows(query("create_edges_with_properties"), type=type, edges=edges[batch])
        advance(len(edges[batch]))


class _Changes:
    def __init__(self, database: Database, stored: StoredNodes) -> None:
        self._database = database
        self._stored = {node.id: node for node in stored.nodes}
        self._handle = dict(zip(self._stored, stored.handles.tolist(), strict=True))
        self.counts: Counter[str] = Counter()

    def _in_batches(self, counted_as: str, text: str, parameter: str, rows: Sequence[object]) -> None:
        for batch in batches(len(rows)):
            self._database.rows(text, **{parameter: rows[batch]})
        self.counts[counted_as] += len(rows)

    def write_nodes(self, old: Graph, new: Graph) -> None:
        before = {node.id: node for node in old.nodes}
        changed = [node for node in new.nodes if node != before.get(node.id)]
        updates = [self._update(node) for node in changed if self._stored.get(node.id, node) != node]
        self._in_batches("nodes updated", query("update_nodes"), "nodes", updates)
        # A node that was loaded before and is not there now was deleted by a user.
        added = (node for node in changed if node.id not in before and node.id not in self._stored)
        for type, group in groupby(added, key=lambda node: node.type):
            nodes = list(group)
            handles = create_nodes(self._database, type, [schema.node_properties(node) for node in nodes])
            self._handle.update(zip((node.id for node in nodes), handles, strict=True))
            self.counts["nodes added"] += len(nodes)

    def _update(self, node: Node) -> dict[str, object]:
        labels = {"old_label": self._stored[node.id].type, "label": node.type}
        return {"id": self._handle[node.id], "properties": schema.node_properties(node), **labels}

    def delete_nodes(self, old: Graph, new: Graph) -> None:
        gone = ({node.id for node in old.nodes} - {node.id for node in new.nodes}) & self._handle.keys()
        self._in_batches("nodes removed", query("delete_nodes"), "nodes", [self._handle[id] for id in gone])

    def write_edges(self, old: Graph, new: Graph, present: Graph, progress: Progress) -> None:
        keys = EdgeKeys(old, new, present)
        old_keys, new_keys, present_keys = keys.of(old), keys.of(new), keys.of(present)
        in_old, is_present = places(new_keys, old_keys), places(new_keys, present_keys) >= 0
        handles = self._handles(new)
        to_remove = (places(old_keys, new_keys) < 0) & (places(old_keys, present_keys) >= 0)
        to_add = (in_old < 0) & ~is_present & (handles[new.source] >= 0) & (handles[new.target] >= 0)

        with progress.stage("Writing edges to Neo4j", int(to_remove.sum() + to_add.sum())) as advance:
            for type, edges in _by_type(old, to_remove):
                self._by_source(query("delete_edges", type=type), type, old, edges, advance)
            has_properties = schema.has_properties(new)
            for type, edges in _by_type(new, to_add & ~has_properties):
                self._by_source(query("create_edges"), type, new, edges, advance)
            for type, edges in _by_type(new, to_add & has_properties):
                rows = self._rows(new, edges, (schema.edge_properties(new, edge) for edge in edges.tolist()))
                create_property_edges(self._database, type, rows, advance)
            self.counts.update({"edges added": int(to_add.sum()), "edges removed": int(to_remove.sum())})
            had_properties = np.append(schema.has_properties(old), False)[in_old]
            self._update_edges(old, new, in_old, is_present & (has_properties | had_properties))

    def _update_edges(self, old: Graph, new: Graph, in_old: Ints, candidates: Bools) -> None:
        for type, edges in _by_type(new, candidates):
            updates = {}
            for edge, earlier in zip(edges.tolist(), in_old[edges].tolist(), strict=True):
                before = schema.edge_properties(old, earlier) if earlier >= 0 else {}
                if (after := schema.edge_properties(new, edge)) != before:
                    updates[edge] = dict.fromkeys(before) | after
            rows = self._rows(new, np.array(list(updates), np.int64), updates.values())
            self._in_batches("edges updated", query("update_edges", type=type), "edges", rows)

    def _handles(self, graph: Graph) -> Ints:
        return np.array([self._handle.get(node.id, -1) for node in graph.nodes], np.int64)

    def _rows(self, graph: Graph, edges: Ints, properties: Iterable[schema.Properties]) -> list[PropertyEdge]:
        handles = self._handles(graph)
        ends = handles[graph.source[edges]].tolist(), handles[graph.target[edges]].tolist()
        return list(zip(*ends, properties, strict=True))

    def _by_source(self, text: str, type: str, graph: Graph, edges: Ints, advance: Advance) -> None:
        """Send the edges as rows of a source and its targets, so that each source is looked up once."""
        handles = self._handles(graph)
        for batch in batches(len(edges)):
            source, target = handles[graph.source[edges[batch]]], handles[graph.target[edges[batch]]].tolist()
            starts = np.flatnonzero(np.diff(source, prepend=-1)).tolist()
            rows = [(int(source[a]), target[a:b]) for a, b in zip(starts, [*starts[1:], len(target)], strict=True)]
            self._database.rows(text, type=type, edges=rows)
            advance(len(target))

    def write_codes(self, old: dict[str, CommonCode], new: dict[str, CommonCode], now: dict[str, CommonCode]) -> None:
        # A code that has become rare goes whole, with any links that a user gave it.
        self._in_batches("codes removed", query("delete_codes"), "codes", sorted(old.keys() - new.keys()))
        before, after, present = (
            {(code, link) for code, common in codes.items() for link in common.links if link.node in self._handle}
            for codes in (old, new, now)
        )
        removed = [
            {"code": code, "node": self._handle[link.node], "route": link.route, "outcome": link.outcome}
            for code, link in sorted((before - after) & present)
            if code in new
        ]
        self._in_batches("code links removed", query("delete_code_links"), "links", removed)
        added = [
            {"code": schema.code_properties(code, new[code]), "link": schema.link_properties(link)}
            | {"node": self._handle[link.node]}
            for code, link in sorted(after - before - present)
        ]
        self._in_batches("code links added", query("create_code_links"), "links", added)
        updated = [
            schema.code_properties(code, new[code])
            for code in new
            if (was := old.get(code) or now.get(code)) and was[:2] != new[code][:2]
        ]
        self._in_batches("codes updated", query("update_codes"), "codes", updated)


def _by_type(graph: Graph, chosen: Bools) -> Iterator[tuple[str, Ints]]:
    relations = defaultdict(list)
    for number, relation in enumerate(graph.relations):
        relations[relation.type].append(number)
    edges = np.flatnonzero(chosen)
    for type, numbers in relations.items():
        if len(of_type := edges[np.isin(graph.relation[edges], numbers)]):
            yield type, of_type
