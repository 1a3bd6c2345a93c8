import csv
from collections import Counter

import pytest

from psev.core.errors import InputError
from psev.core.graph import Node
from psev.core.settings import GraphSettings
from psev.loaders.graph import read_graph
from tests.loaders.test_graph import triples

KGX_NODES = """id\tname\tcategory
HGNC:1\t"open\tbiolink:NamedThing|biolink:Gene
MONDO:0004979\tasthma\tbiolink:Disease
MONDO:0004979\t\tbiolink:DiseaseOrPhenotypicFeature
CHEBI:6801\tmetformin\t['biolink:ChemicalEntity']
UniProtKB:P1\tp\tbiolink:ChemicalEntity|biolink:Protein
NCBITaxon:9606\thuman\tbiolink:Entity|biolink:OrganismTaxon
"""
KGX_EDGES = """subject\tpredicate\tobject\tnegated\tprimary_knowledge_source
HGNC:1\tbiolink:causes\tMONDO:0004979\tFalse\tinfores:a
CHEBI:6801\tbiolink:treats\tMONDO:0004979\tTrue\t
"""
PRIMEKG = """relation,x_id,x_type,x_name,x_source,y_id,y_type,y_name,y_source
disease_protein,2,gene/protein,A2M,NCBI,2,disease,two,MONDO
disease_protein,2,disease,two,MONDO,2,gene/protein,A2M,NCBI
off-label use,2,disease,two,MONDO,DB00331,drug,Metformin,DrugBank
disease_phenotype_negative,2,disease,two,MONDO,2,effect/phenotype,"Height, odd",HPO
bioprocess_protein,42552,biological_process,myelination,GO,2,gene/protein,A2M,NCBI
"""


@pytest.fixture
def read(reader, tmp_path):
    def place(name, content):
        if isinstance(content, str):
            (tmp_path / name).write_text(content)
            return tmp_path / name
        return content

    def read(format, edges, nodes=None):
        paths = {"nodes": place("nodes", nodes), "edges": [place("edges", edges)] if edges else []}
        return read_graph(reader, GraphSettings.model_construct(format=format, **paths), tmp_path)

    return read


def rows_of(path, **dialect):
    with path.open() as file:
        return list(csv.DictReader(file, **dialect))


def test_kgx_types_sources_and_negation(read, reader):
    graph = read("kgx", KGX_EDGES, KGX_NODES)
    assert [(node.name, node.type) for node in graph.nodes] == [
        ("metformin", "Compound"),
        ("asthma", "Disease"),
        ("open", "Gene"),
        ("human", "OrganismTaxon"),
        ("p", "Protein"),
    ]
    assert triples(graph) == [("HGNC:1", "CAUSES", "MONDO:0004979")]
    assert graph.relations[0].sources == ("infores:a",)
    assert [(each.what, each.count, each.first_row) for each in reader.left_out] == [("negated edges", 1, 3)]


def test_primekg_ids_directions_and_absences(read):
    graph = read("primekg", PRIMEKG)
    assert Node("HP:0000002", "Height, odd", "Symptom") in graph.nodes
    assert triples(graph) == [
        ("GO:0042552", "BIOPROCESS_PROTEIN", "NCBIGene:2"),
        ("DRUGBANK:DB00331", "OFF_LABEL_USE", "MONDO:0000002"),
        ("MONDO:0000002", "DISEASE_PROTEIN", "NCBIGene:2"),
    ]
    assert [node.type for node in graph.nodes] == ["BiologicalProcess", "Compound", "Disease", "Gene", "Symptom"]


@pytest.mark.parametrize(
    ("format", "edges", "nodes", "message"),
    [
        ("kgx", KGX_EDGES + "HGNC:1\tbiolink:causes\tHGNC:2\n", KGX_NODES, "row 4: .*'HGNC:2' is an unknown node"),
        ("kgx", KGX_EDGES + "HGNC:1\t\tHGNC:1\n", None, "row 4: the edge lacks"),
        ("kgx", KGX_EDGES, KGX_NODES + "\tx\tbiolink:Gene\n", "row 8: the node has no id"),
        ("kgx", KGX_EDGES.replace("False", "True"), None, "no edge is left"),
        ("kgx", None, KGX_NODES, "has no edges"),
        ("primekg", PRIMEKG + "ppi,2,gene/protein,A2M,NCBI,3,,x,NCBI\n", None, "row 7: a node lacks"),
        ("primekg", PRIMEKG, KGX_NODES, "give no `nodes`"),
        ("primekg", KGX_EDGES, None, "no column 'relation'"),
    ],
)
def test_bad_graphs_are_refused(read, format, edges, nodes, message):
    with pytest.raises(InputError, match=message):
        read(format, edges, nodes)


@pytest.mark.parametrize(("edges", "nodes"), [("graph_edges", "graph_nodes"), ("monarch-tiny_edges", None)])
def test_kgx_samples(read, sources, edges, nodes):
    edges, nodes = (name and sources / f"graph-formats/kgx-{name}.tsv" for name in (edges, nodes))
    graph = read("kgx", edges, nodes)
    rows = [row for row in rows_of(edges, delimiter="\t") if row["subject"] != row["object"]]
    assert set(triples(graph)) == {(row["subject"], row["predicate"][8:].upper(), row["object"]) for row in rows}
    if nodes:
        assert len(graph.nodes) == 534 - 22
        assert Node("HP:0001250", "Seizures", "Symptom") in graph.nodes
    else:
        assert {node.type for node in graph.nodes if node.id.startswith("PomBase:")} == {"Gene"}


def test_the_primekg_sample(read, sources):
    path = sources / "graph-formats/primekg-kg-sample.csv"
    graph, rows = read("primekg", path), rows_of(path)
    # The reader does not use the file's own node numbers.
    assert len(graph.nodes) == len({row[end] for row in rows for end in ("x_index", "y_index")})
    edges = {(row["relation"], *sorted((row["x_index"], row["y_index"]))) for row in rows}
    expected = Counter(relation.upper().replace("-", "_").replace(" ", "_") for relation, a, b in edges if a != b)
    del expected["DISEASE_PHENOTYPE_NEGATIVE"]
    assert Counter(type for _, type, _ in triples(graph)) == expected
    assert Node("MONDO_grouped:1200_1134_15512_5080_100078", "hypertension", "Disease") in graph.nodes
