"""Knowledge to store, and a plain form in which to compare it."""

import random
from dataclasses import replace

import numpy as np

from psev.core.codebook import Link
from psev.core.graph import Graph, Node, Relation
from psev.core.store import CommonCode, Knowledge

ODD = "o'd\"d` \\u0060 $x;\\"
RELATIONS = [
    Relation("INTERACTS_GiG", ("edges.sif",)),
    Relation("ASSOCIATES_DaG", ("DisGeNET", ODD)),
    Relation("ASSOCIATES_DaG", ("DOAF",)),
    Relation(f"edge {ODD}", ("edges.sif",)),
]


def random_knowledge(seed):
    """Those of different seeds overlap, and differ in every way that sources can."""
    rng = random.Random(seed)
    nodes = [Node(f"NCBIGene:{number}", rng.choice(["A", "A", f"{ODD}\né"]), "Gene") for number in range(1, 7)]
    nodes += [Node(f"X:{ODD}{number}", "x", rng.choice(["Disease", "Disease", f"type {ODD}"])) for number in range(4)]
    nodes = rng.sample(nodes, 8)
    edges = np.array([(rng.randrange(8), rng.randrange(8), rng.randrange(4)) for _ in range(90)], np.int32)
    graph = Graph.of(nodes, RELATIONS, *edges.T)
    keys = (graph.edge_key(edge) for edge in range(len(graph.source)))
    evidence = {
        key: rng.choice([{"study": ODD, "neg_log10_p": 1254.5}, {"studies": 2}])
        for key in keys
        if key[1] == "ASSOCIATES_DaG" and rng.random() < 0.5
    }
    codes = {
        code: CommonCode(
            rng.choice([None, ODD]),
            rng.choice([15, 20]),
            tuple(sorted(Link(node.id, rng.choice("ab"), rng.choice(["", "high"])) for node in rng.sample(nodes, 2))),
        )
        for code in sorted(rng.sample(["ICD9CM:250.00", "ICD9CM:401.9", "LOINC:1-1", "DRUG:A'B"], 3))
    }
    return Knowledge(replace(graph, evidence=evidence), codes)


def plain(knowledge):
    graph = knowledge.graph
    edges = [(graph.edge_key(edge), graph.relations[number].sources) for edge, number in enumerate(graph.relation)]
    return graph.nodes, edges, graph.evidence, knowledge.codes


def dump(neo4j):
    """Everything in the database, read with no help from psev."""
    nodes = neo4j.run("MATCH (n) RETURN labels(n), properties(n)")
    edges = neo4j.run("MATCH (a)-[r]->(b) RETURN a.curie, type(r), b.curie, properties(r)")
    return sorted(repr([*row[:-1], sorted(row[-1].items())]) for row in nodes + edges)
