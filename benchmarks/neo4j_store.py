"""Loads into a real Neo4j with a 1 GiB heap, and the export back, on Hetionet with its extra edges.

Each load gets a new server. Needs Java and Maven.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.common import hetionet_with_extra_edges, timed
from psev.app.demo import write_demo
from psev.core.graph import Graph
from psev.core.progress import Progress
from psev.core.store import Knowledge
from psev.cypher import schema
from psev.cypher.bulk import write_import_files
from psev.cypher.database import Address, connected
from psev.cypher.store import Neo4jStore
from psev.engine.walk.adjacency import adjacency_of
from tests.neo4j.server import PASSWORD, Server

LOAD_CSV, BOLT, BULK = "LOAD CSV, indexed and batched", "psev over Bolt", "psev's bulk route"
UNCHANGED, BY_ROW, EXPORT = "psev, unchanged reload", "Export, an edge per row", "psev's export"
BATCHED = "IN TRANSACTIONS OF 20000 ROWS"


@contextmanager
def new_server() -> Iterator[tuple[Server, Address]]:
    with tempfile.TemporaryDirectory() as home, Server(home) as server:
        yield server, Address(server.uri, "neo4j", "neo4j", PASSWORD)


def load_csv(graph: Graph) -> float:
    """A file per label and per type, so that every lookup is on a unique index. Writing them is not timed."""
    with new_server() as (server, address):
        ids, types = pa.array([node.id for node in graph.nodes]), np.array([node.type for node in graph.nodes])
        queries = []
        for label in schema.labels_of(graph):
            nodes = [schema.node_properties(node) for node in graph.nodes if node.type == label]
            csv.write_csv(pa.Table.from_pylist(nodes), server.home / f"import/{label}.csv")
            queries.append((label, f"CREATE (node:{label}) SET node = row"))
        edge_types = np.array([relation.type for relation in graph.relations])[graph.relation]
        for type in np.unique(edge_types):
            source, target = graph.source[edge_types == type], graph.target[edge_types == type]
            csv.write_csv(pa.table({"a": ids.take(source), "b": ids.take(target)}), server.home / f"import/{type}.csv")
            ends = f"MATCH (a:{types[source[0]]} {{curie: row.a}}) MATCH (b:{types[target[0]]} {{curie: row.b}})"
            queries.append((type, f"{ends} CREATE (a)-[:{type}]->(b)"))

        def load() -> None:
            with server.driver() as driver, driver.session() as session, connected(address) as database:
                for number, (name, step) in enumerate(queries):
                    if number == len(set(types)):
                        schema.create_indexes(database, schema.labels_of(graph))
                    reading = f"LOAD CSV WITH HEADERS FROM 'file:///{name}.csv' AS row"
                    session.run(f"{reading} CALL (row) {{ {step} }} {BATCHED}").consume()
                assert session.run("MATCH ()-[edge]->() RETURN count(edge)").value() == [len(graph.source)]

        server.start()
        return timed(load)[0]


def bulk(knowledge: Knowledge) -> float:
    """The files, the import and the load that adds the indexes; not the server's start, which every route needs."""
    with new_server() as (server, address):
        folder = server.home / "import"
        files, _ = timed(lambda: write_import_files(knowledge, "benchmark", folder))
        importing, _ = timed(lambda: server.admin("database", "import", "full", "neo4j", "@import.args", cwd=folder))
        shutil.rmtree(folder)
        server.start()
        indexes, _ = timed(lambda: Neo4jStore(address, "benchmark").write(knowledge, Progress()))
        print(f"  bulk: files {files:.1f} s, import {importing:.1f} s, indexes {indexes:.1f} s", file=sys.stderr)
        return files + importing + indexes


def over_bolt(knowledge: Knowledge, *, then_delete: bool) -> dict[str, float]:
    with new_server() as (server, address):
        store, graph = Neo4jStore(address, "benchmark"), knowledge.graph

        def by_row() -> None:
            with server.driver() as driver, driver.session(fetch_size=100_000) as session:
                edges = np.array([(a, b) for a, b in session.run("MATCH (a)-->(b) RETURN id(a), id(b)")])
            assert len(edges) == len(graph.source)

        server.start()
        times = {BOLT: timed(lambda: store.write(knowledge, Progress()))[0]}
        times[UNCHANGED] = timed(lambda: store.write(knowledge, Progress()))[0]
        times[EXPORT], (exported, _) = timed(lambda: adjacency_of(store.read(Progress()).graph))
        times[BY_ROW] = timed(by_row)[0]
        assert np.array_equal(exported.neighbours, adjacency_of(graph)[0].neighbours)
        if then_delete:
            bare = Knowledge(Graph.of(graph.nodes, [], *np.zeros((3, 0), np.int32)), {})
            times["psev, deleting every edge"] = timed(lambda: store.write(bare, Progress()))[0]
            assert not len(store.read(Progress()).graph.source)
        return times


def whole_commands() -> None:
    """`psev load` on NHDS from start to end, with the reading of every input."""
    with new_server() as (server, _), tempfile.TemporaryDirectory() as folder:
        write_demo("nhds", Path(folder), server.start().uri)
        command, environment = [sys.executable, "-m", "psev", "load"], os.environ | {"PSEV_NEO4J_PASSWORD": PASSWORD}
        load = partial(subprocess.run, command, cwd=folder, env=environment, check=True, capture_output=True)
        print(f"The command `psev load` on NHDS: first {timed(load)[0]:.1f} s, unchanged {timed(load)[0]:.1f} s")


def main(rounds: int = 3) -> None:
    knowledge = Knowledge(hetionet_with_extra_edges(), {})
    print(f"{len(knowledge.graph.source):,} edges; medians of {rounds}")
    times = defaultdict(list)
    for number in range(rounds):
        measured = {LOAD_CSV: load_csv(knowledge.graph), BULK: bulk(knowledge)}
        for name, seconds in (measured | over_bolt(knowledge, then_delete=number == 0)).items():
            times[name].append(seconds)
    median = {name: statistics.median(seconds) for name, seconds in times.items()}
    rivals = {BOLT: LOAD_CSV, BULK: LOAD_CSV, UNCHANGED: BOLT, EXPORT: BY_ROW}
    for name, seconds in median.items():
        ratio = f"{median[rivals[name]] / seconds:6.1f} times as fast as: {rivals[name]}" if name in rivals else ""
        print(f"{name:<32}{seconds:6.1f} s{ratio}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
    whole_commands()
