"""A made-up graph with planted families: their diseases share symptoms, and their genes share pathways."""

import datetime
import random

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from psev.app.models.candidates.comorbidity import Comorbidity
from psev.app.models.candidates.known import known_of
from psev.app.models.candidates.training import Training
from psev.core.graph import Graph, Node, Relation
from psev.engine.candidates.background import Background
from psev.loaders.gwas.leads import NO_LEADS

FAMILIES, DISEASES, GENES = 4, 24, 400
NOBODY = Comorbidity(np.array([0]), csr_array((1, 1)), [], csr_array((0, 1)))


def disease(number):
    return f"DOID:{number:02}"


def gene(number):
    return f"NCBIGene:{number:03}"


def background_edges():
    rng = random.Random(1)
    edges = [(gene(g), "GpPW", f"PW:{g % FAMILIES}-{p}") for g in range(GENES) for p in rng.sample(range(6), 2)]
    edges += [(gene(g), "GiG", gene(rng.randrange(GENES))) for g in range(GENES)]
    return edges + [
        (disease(d), "DpS", f"S:{d % FAMILIES}-{s}") for d in range(DISEASES) for s in rng.sample(range(4), 3)
    ]


def link_edges():
    rng = random.Random(2)
    own = {d: rng.sample(range(d % FAMILIES, GENES, FAMILIES), 20) for d in range(DISEASES)}
    return [(disease(d), "DaG", gene(g)) for d, genes in own.items() for g in genes]


def graph_of(edges):
    types = {"DOID": "Disease", "NCBIGene": "Gene", "PW": "Pathway", "S": "Symptom"}
    ids = sorted({id for source, _, target in background_edges() for id in (source, target)})
    nodes, position = [Node(id, "xx", types[id.split(":")[0]]) for id in ids], {id: n for n, id in enumerate(ids)}
    ends = np.array([(position[source], position[target]) for source, _, target in edges])
    relations = [Relation(type, ("GWAS Catalog",) if type == "GWAS_DgG" else ("test",)) for _, type, _ in edges]
    return Graph.of(nodes, relations, *ends.T, np.arange(len(edges)))


def lead(trait, g, year, d=None, *, significant=True, place=None):
    return {
        "trait": trait,
        "term": trait,
        "diseases": [] if d is None else [disease(d)],
        "gene": gene(g),
        "is_mapped": True,
        "study": f"{trait} {year}",
        "date": datetime.date(year, 1, 1),
        "place": place,
        "is_significant": significant,
    }


def leads_of(rows):
    return pa.Table.from_pylist(rows, NO_LEADS.schema)


def training(edges, rows=(), threads=1):
    graph = graph_of(edges)
    background = Background(graph)
    return Training(background, known_of(graph, background, leads_of(list(rows))), NOBODY, threads)
