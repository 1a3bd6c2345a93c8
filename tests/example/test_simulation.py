"""The simulator follows whatever graph it is given."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from psev.app.example import write_simulated
from psev.core.graph import Graph, Node, Relation
from psev.core.identifiers import edge_type
from psev.engine.simulation import comorbidity, consequences, invent_population, patients, simulate

TYPES = {"d": "Disease", "g": "Gene", "c": "Compound", "s": "SideEffect"}


def graph_of(*edges):
    """From edges such as `d1 DaG g1`, and the position of each name."""
    rows = [edge.split() for edge in edges]
    names = sorted({row[end] for row in rows for end in (0, 2)})
    graph = Graph.of(
        [Node(f"X:{name}", name, TYPES[name[0]]) for name in names],
        [Relation(edge_type(row[1]), ()) for row in rows],
        np.array([names.index(row[0]) for row in rows]),
        np.array([names.index(row[2]) for row in rows]),
        np.arange(len(rows)),
    )
    return graph, {node.name: index for index, node in enumerate(graph.nodes)}


def findings_of(population, count):
    has = np.zeros((count, len(population.background)), dtype=bool)
    for events in simulate(population, count, seed=0):
        coded = events.code < len(population.codes)
        has[events.person[coded] - 1, population.code_finding[events.code[coded]]] = True
    return has


def test_comorbidity_comes_from_shared_genes_and_resemblance():
    graph, at = graph_of("d1 DaG g1", "d1 DaG g2", "d2 DaG g2", "d2 DaG g3", "d3 DrD d4", "d3 DuG g1")
    correlation = comorbidity(graph, np.array([at[f"d{number}"] for number in range(1, 5)]))
    expected = [[1, 0.225, 0, 0], [0.225, 1, 0, 0], [0, 0, 1, 0.45], [0, 0, 0.45, 1]]
    np.testing.assert_allclose(correlation, expected)


@pytest.mark.parametrize("treats", ["CtD", "CpD", "indication"])
def test_a_disease_shares_its_rate_among_its_drugs(treats):
    graph, at = graph_of(f"c1 {treats} d1", f"c2 {treats} d1", "c1 CcSE s1")
    weight = np.ones(len(graph.nodes))
    weight[at["c1"]] = 3
    rates = consequences(graph, weight)
    assert rates.nnz == 3
    assert rates[at["d1"], at["c1"]] == pytest.approx(3 * rates[at["d1"], at["c2"]])
    assert rates[at["c1"], at["s1"]] > 0


def test_patients_have_what_the_population_says(graph):
    population, _ = invent_population(graph, patients=30_000, entry_points=300, seed=0)
    population = replace(population, background=np.zeros_like(population.background))
    has = findings_of(population, 30_000)

    conditions = [each.finding for each in population.conditions]
    prevalence = [each.prevalence for each in population.conditions]
    np.testing.assert_allclose(has[:, conditions].mean(axis=0), prevalence, rtol=0.1)

    pairs = np.triu_indices(len(conditions), 1)
    observed = np.corrcoef(has[:, conditions].T)[pairs]
    assert np.corrcoef(observed, population.comorbidity[pairs])[0, 1] > 0.7

    has_cause = has @ population.consequences > 0
    has_cause[:, conditions] = True
    assert has.sum() > 2 * has[:, conditions].sum()
    assert has_cause[has].all()


def test_chunks_hold_different_whole_people(graph, monkeypatch):
    monkeypatch.setattr(patients, "CHUNK_PATIENTS", 100)
    population, _ = invent_population(graph, patients=250, entry_points=50, seed=0)
    first, second, third = simulate(population, 250, seed=0)
    assert set(second.person) == set(range(101, 201))
    assert set(third.person) == set(range(201, 251))
    assert first.visit.max() < second.visit.min() <= second.visit.max() < third.visit.min()
    assert not np.array_equal(first.code, second.code)


@pytest.mark.parametrize("entry_points", [40, 250, 10_000])
def test_about_as_many_nodes_are_reached_as_were_asked_for(graph, tmp_path, entry_points):
    write_simulated(graph, tmp_path, patients=3000, entry_points=entry_points, seed=0)
    events = pd.read_parquet(tmp_path / "events.parquet")
    links = pd.read_csv(tmp_path / "codes.sssom.tsv", sep="\t", skiprows=1)
    events["curie"] = events.system + ":" + events.code
    counted = events[events.value.isna() | events.flag.notna()]
    subjects = {*counted.curie, *(counted.curie + counted.flag.map({"H": "#high", "L": "#low"}))}

    reached = links[links.subject_id.isin(subjects)].object_id.nunique()
    assert reached == pytest.approx(min(entry_points, len(graph.nodes)), rel=0.05)
    assert (events.groupby("curie").person.nunique() < 11).any()
    assert set(events.curie[events.system == "SIM"]) - set(links.subject_id)

    obese = events.person[events.curie.isin(links.subject_id[links.object_id == "DOID:9970"])]
    bmi = events[events.code == "39156-5"]
    assert bmi.value[bmi.person.isin(obese)].mean() > bmi.value.mean() + 2


def test_formats_agree_and_repeat(graph, tmp_path, monkeypatch):
    monkeypatch.setattr(patients, "CHUNK_PATIENTS", 100)
    for folder, format in [("a", "csv"), ("a", "parquet"), ("b", "parquet")]:
        write_simulated(graph, tmp_path / folder, patients=250, entry_points=100, seed=3, format=format)
    assert (tmp_path / "a/events.parquet").read_bytes() == (tmp_path / "b/events.parquet").read_bytes()
    parquet = pd.read_parquet(tmp_path / "a/events.parquet").astype({"time": str})
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "a/events.csv"), parquet, check_dtype=False)


@pytest.mark.parametrize("edge", ["g1 GiG g2", "d1 related g1", "d1 DrD d1"])
@pytest.mark.parametrize(("count", "entry_points"), [(1, 1), (50, 10)])
def test_any_graph_will_do(tmp_path, edge, count, entry_points):
    write_simulated(graph_of(edge)[0], tmp_path, patients=count, entry_points=entry_points, seed=0)
    assert pd.read_parquet(tmp_path / "events.parquet").person.nunique() == count
