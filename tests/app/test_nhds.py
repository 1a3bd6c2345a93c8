"""151,551 real discharges on Hetionet."""

import csv
import gzip
import random
import re
import shutil
from collections import Counter

import igraph
import numpy as np
import pytest
from scipy.sparse import diags_array

from psev import Workspace
from psev.core.codebook import CodeBook
from psev.core.codes import code_curie
from psev.core.errors import AmbiguousError
from psev.core.graph import Node
from psev.core.identifiers import hetionet_curie
from psev.loaders.mapping.sssom import read_sssom
from psev.loaders.tables import Reader, connect
from tests.oracles import as_vector, literal_restarts


@pytest.fixture(scope="module")
def peer(nhds, sources):
    graph = igraph.Graph()
    graph.add_vertices(nhds.vector("asthma").ids)
    with gzip.open(sources / "hetionet/hetionet-v1.0-edges.sif.gz", "rt") as file:
        edges = [(row["source"], row["target"]) for row in csv.DictReader(file, delimiter="\t")]
    curies = {id: hetionet_curie(id) for id in {end for edge in edges for end in edge}}
    graph.add_edges([(curies[source], curies[target]) for source, target in edges])
    return graph.simplify()


@pytest.fixture(scope="module")
def patients(nhds, sources):
    with gzip.open(sources / "ehr/nhds-2010/nhds2010.csv.gz", "rt") as file:
        stays = [[row[f"dx{place:02}"] for place in range(1, 16)] for row in csv.DictReader(file)]
    nodes = {code: nhds.run.codebook.nodes_of(code_curie("ICD9CM", code)) for code in set().union(*stays)}
    return [{node for code in stay for node in nodes[code]} for stay in stays]


def test_top_genes_recall_the_disease_gene_edges_forty_fold_and_lose_to_degree_without_them(nhds):
    figures = nhds.evaluate(only=["disease-genes"]).to_pandas().query("measure == 'fold, all genes'")
    fold = figures.set_index(["condition", "method"]).value
    assert figures.n.min() >= 100
    assert min(fold["intact", "PSEV"], fold["as served", "PSEV"]) >= 40
    assert fold["deleted", "wrong disease"] < fold["deleted", "PSEV"] < fold["deleted", "degree"]


def test_psevs_match_igraph_from_literal_restarts(nhds, peer, patients):
    restarts, _, _ = literal_restarts(patients, 11)
    assert {each.id for each in nhds.entry_points(limit=25_000).items} == set(restarts)
    for id in ["DOID:2377", "UMLS:C0018801", *random.Random(0).sample(sorted(restarts), 14)]:
        exact = peer.personalized_pagerank(damping=0.9, reset=as_vector(restarts[id], peer.vs["name"]).tolist())
        assert np.abs(nhds.vector(id).to_numpy() - exact).sum() < 1e-4


def test_every_psev_inverts_to_its_literal_restart_and_no_more(nhds, peer, patients):
    """The residual also bounds each vector's error: the inverse of the walk has norm 1 / β."""
    restarts, _, _ = literal_restarts(patients, 11)
    ids, degree = peer.vs["name"], np.array(peer.degree())
    transition = peer.get_adjacency_sparse() @ diags_array(1 / np.maximum(degree, 1))
    position, sizes = {id: node for node, id in enumerate(ids)}, Counter(id for each in patients for id in each)
    for id, weights in restarts.items():
        values, restart = np.array(nhds.vector(id).values), np.zeros(len(ids))
        restart[[position[other] for other in weights]] = list(weights.values())
        inverted = (values - 0.9 * (transition @ values)) / (0.1 + 0.9 * values[degree == 0].sum())
        assert np.abs(inverted - restart).sum() < 1e-4
        if sizes[id] < 200:
            # Here one patient would weigh at least 1 / (200 * 40).
            assert np.abs(inverted[restart == 0]).max() < 1e-5


def test_paths_match_igraph(nhds, peer):
    ids, rng = peer.vs["name"], random.Random(1)
    entry_points = [each.id for each in nhds.entry_points(limit=25_000).items]
    for source, target in zip(rng.sample(entry_points, 40), rng.sample(ids, 40), strict=True):
        # On the whole graph igraph lists the paths to every nearer node too, which exhausts memory.
        through = np.sum(peer.distances([source, target]), axis=0)
        part = peer.subgraph(np.flatnonzero(through == through.min()))
        paths = part.get_all_shortest_paths(source, target) if np.isfinite(through.min()) else []
        expected = {tuple(part.vs[path]["name"]) for path in paths}
        found = nhds.paths(source, target, limit=25_000)
        assert found.total == len(expected)
        assert len(expected & {tuple(node.id for node in path.nodes) for path in found.items}) == min(
            found.total, 25_000
        )


def test_one_thread_gives_the_same_bytes_as_two(nhds, tmp_path):
    copy = Workspace(shutil.copytree(nhds.path, tmp_path / "copy", ignore=shutil.ignore_patterns("runs")))
    copy.build(threads=1)
    one = copy.run.psevs
    copy.build(threads=2)
    for name in ("basis", "values", "similarity"):
        assert np.array_equal(getattr(one, name), getattr(copy.run.psevs, name))


def test_heart_failure_is_said_to_be_only_a_side_effect(nhds):
    ranking = nhds.rank("heart failure", type="Compound", limit=10)
    assert ranking.query.side_effect_only
    assert sum("CAUSES_CcSE" in item.links for item in ranking.items) > 5
    assert nhds.rank("25000").query.id == nhds.rank("E11.9").query.id == "DOID:9352"


def test_an_exported_sssom_file_changes_only_what_was_corrected(nhds, tmp_path):
    text, nodes = nhds.sssom(), [Node(*nhds.run.graph.label(node)) for node in range(len(nhds.run.graph.ids))]
    lines = [line for line in text.splitlines() if not (line.startswith("ICD9CM:401.9\t") and "\tUMLS:" in line)]
    with connect(tmp_path) as db:
        cleared = re.sub(r"(?m)^(ICD9CM:401.9\t.*?broadMatch\t)\S+", r"\1", text)
        cases = {text: {}, "\n".join(lines): {"ICD9CM:401.9": {"DOID:10763"}}, cleared: {"ICD9CM:401.9": set()}}
        for content, expected in cases.items():
            (tmp_path / "mine.tsv").write_text(content)
            stated = read_sssom(Reader(db, tmp_path), [tmp_path / "mine.tsv"], nodes, CodeBook()).stated
            assert {code: {link.node for link in links} for code, links in stated.items()} == expected


def test_a_code_of_two_nodes_takes_the_narrower_but_a_test_is_not_taken_for_one_of_its_results(nhds_demo):
    assert nhds_demo.rank("428.0", limit=1).query.name == "Cardiac failure congestive"
    with pytest.raises(AmbiguousError, match="high than when low"):
        nhds_demo.rank("LOINC:2345-7")
