"""The graph store in a Neo4j server.

One `PsevState` node names the owning workspace, the `revision` of the sources that is loaded, and
any that is `pending`: recorded, but not yet wholly applied.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from psev.core.errors import NotBuiltError, StoreError
from psev.core.graph import Graph
from psev.core.progress import Progress
from psev.core.store import Highlights, Knowledge
from psev.cypher import schema
from psev.cypher.baseline import Packed, read_baseline
from psev.cypher.changes import apply_changes
from psev.cypher.contents import read_codes, read_edges, read_nodes
from psev.cypher.database import Address, Database, connected
from psev.cypher.edge_keys import EdgeKeys, places
from psev.cypher.results import publish_results
from psev.cypher.text import query

State = dict[str, Any]


class Neo4jStore:
    def __init__(self, address: Address, workspace_id: str) -> None:
        self._address = address
        self._workspace_id = workspace_id

    def revision(self) -> str | None:
        with self._opened() as (_, state):
            return _finished_revision(state)

    def write(self, knowledge: Knowledge, progress: Progress) -> list[str]:
        packed, labels = Packed.of(knowledge), schema.labels_of(knowledge.graph)
        counts: Counter[str] = Counter()
        with self._opened() as (database, state):

            def set_state(**changes: object) -> None:
                database.rows(query("set_state"), state=changes)
                state.update(changes)

            def finish(pending: Knowledge) -> None:
                counts.update(
                    apply_changes(database, read_baseline(database, state.get("revision")), pending, progress)
                )
                set_state(revision=state["pending"], pending=None)
                database.rows(query("delete_other_baselines"), revision=state["revision"])

            set_state(workspace=self._workspace_id, format=schema.FORMAT)
            # A load that was cut short is finished first, so that there is one baseline to differ from.
            if state.get("pending"):
                finish(read_baseline(database, state["pending"]))
            if state.get("revision") != packed.revision:
                packed.save(database)
                set_state(pending=packed.revision)
                finish(knowledge)
            if state.get("indexed") != labels:
                with progress.stage("Indexing in Neo4j"):
                    schema.create_indexes(database, labels)
                set_state(indexed=labels)
        changed = ", ".join(f"{count:,} {what}" for what, count in counts.items())
        return [f"In Neo4j: {changed or 'nothing to change'}."]

    def read(self, progress: Progress) -> Knowledge:
        with self._opened() as (database, state):
            if not _finished_revision(state):
                raise NotBuiltError(f"No load into Neo4j at {self._address.uri} has finished.", "Run `psev load`.")
            with progress.stage("Reading nodes from Neo4j"):
                baseline = read_baseline(database, state["revision"]).graph
                stored = read_nodes(database, baseline)
            with progress.stage("Reading edges from Neo4j", len(stored.nodes)) as advance:
                graph = _with_sources(read_edges(database, stored, advance), baseline)
                codes = read_codes(database, stored)
            if self._state(database) != state:
                raise StoreError("A load changed Neo4j while it was being read.", "Build again when it has ended.")
        return Knowledge(graph, codes)

    def publish(self, run: str, highlights: Iterable[Highlights], progress: Progress) -> list[str]:
        with self._opened() as (database, _):
            publish_results(database, run, highlights, progress)
        return [f"Published the best results to Neo4j at {self._address.uri}."]

    @contextmanager
    def _opened(self) -> Iterator[tuple[Database, State]]:
        with connected(self._address) as database:
            yield database, self._state(database)

    def _state(self, database: Database) -> State:
        (state, has_nodes), *_ = database.rows(query("read_state"))
        where = f"The Neo4j database at {self._address.uri}"
        if state is None:
            if has_nodes:
                raise StoreError(f"{where} holds nodes that psev did not load.", "Give psev an empty database.")
            return {}
        if state.get("format", 0) > schema.FORMAT:
            cause = f"{where} has format {state['format']}, and this psev reads up to {schema.FORMAT}."
            raise StoreError(cause, "Upgrade psev.")
        if state.get("workspace", self._workspace_id) != self._workspace_id:
            raise StoreError(
                f"{where} belongs to another workspace.",
                "Give each workspace its own. To hand this one over, run there: "
                "MATCH (state:PsevState) REMOVE state.workspace",
            )
        return dict(state)


def _finished_revision(state: State) -> str | None:
    return None if state.get("pending") or "indexed" not in state else state.get("revision")


def _with_sources(graph: Graph, baseline: Graph) -> Graph:
    """The edges that came from the sources get their sources and evidence back."""
    keys = EdgeKeys(graph, baseline)
    place = places(keys.of(graph), keys.of(baseline))
    loaded = np.append(baseline.relation, 0)[place] + len(graph.relations)
    relation = np.where(place >= 0, loaded, graph.relation)
    merged = Graph.of(graph.nodes, graph.relations + baseline.relations, graph.source, graph.target, relation)
    return replace(merged, evidence=baseline.evidence)
