"""One planted study, through Python, the command line and REST."""

import io
import json
import shutil
from dataclasses import replace

import igraph
import numpy as np
import pandas as pd
import pytest

from psev import Workspace
from psev.core.errors import NotFoundError
from psev.loaders.ehr import parts
from tests.interfaces.commands import psev
from tests.markers.labs import GROUPS, built, planted_events
from tests.markers.planted import plant_labs
from tests.operations.routes import ANALYST, client_of

PLANTED = plant_labs(1000, 2500, 30, 0)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "BYTES_PER_PART", 2_000_000)
        workspace, _ = built(tmp_path_factory.mktemp("planted"), planted_events(PLANTED))
    assert len(workspace.run.records.parts) > 1
    return workspace


def test_the_planted_marker_is_first_and_the_planted_edges_are_there(workspace):
    study = workspace.markers("Alpha")
    first = study.items[0]
    assert (first.id, first.significant) == (f"LAB:T{PLANTED.marker:02}", True)
    assert first.pr > 2 * first.pr_by_chance
    assert first.cases.interval[1] < first.controls.interval[0]
    assert (study.cases.patients, study.controls.patients, study.left_out) == (1000, 2500, [])
    joined = {frozenset(int(id[-2:]) for id in (edge.source, edge.target)) for edge in study.networks[1].edges}
    assert np.mean([frozenset(pair) in joined for pair in np.argwhere(PLANTED.shared).tolist()]) > 0.85


def test_graphml_gives_igraph_the_same_degrees_and_scores(workspace):
    path = workspace.path / "alpha.graphml"
    path.write_text(psev("markers", "alpha", "--format", "graphml", cwd=workspace.path).stdout, encoding="utf-8")
    graph, study = igraph.Graph.Read_GraphML(str(path)), workspace.markers("alpha")
    assert graph.vs["id"] == [item.id for item in study.items]
    assert graph.vs["x"] == [item.x for item in study.items]
    ranks = []
    for name in ("everybody", "controls", "cases"):
        network = graph.subgraph_edges(graph.es.select(network=name), delete_vertices=False)
        assert network.indegree() == [getattr(item, name).in_degree for item in study.items]
        ranks.append(pd.Series(network.degree()).rank(ascending=False))
    a, b, c = ranks
    assert graph.vs["sr"] == (a + b + c).tolist()
    assert graph.vs["pr"] == (abs(a - b) + abs(a - c) + abs(b - c)).tolist() == sorted(graph.vs["pr"], reverse=True)


def test_rest_serves_stored_studies_without_the_records(workspace, tmp_path):
    shutil.copytree(workspace.path / ".psev", tmp_path / ".psev", ignore=shutil.ignore_patterns("private", "patients"))
    client, study = client_of(Workspace(tmp_path)), workspace.markers("alpha")
    assert client.get("/v1/markers").json()["items"][0]["significant"][0] == study.items[0].name
    assert client.get("/v1/markers/alpha").content == study.to_json()
    assert client.get("/v1/markers/alpha?format=graphml").content == study.to_graphml()
    table = pd.read_csv(io.StringIO(client.get("/v1/markers/alpha?format=csv").text))
    assert table.cases_rank.tolist() == study.to_pandas().cases_rank.tolist()
    missing = client.get("/v1/markers/alfa")
    assert (missing.status_code, "The studies are: alpha." in missing.text) == (404, True)
    assert client.post("/v1/cohorts/markers", json=GROUPS, headers=ANALYST).status_code == 404


def test_a_new_study_equals_the_stored_one_and_stores_nothing(workspace):
    stored, client = json.loads(replace(workspace.markers("alpha"), name=None).to_json()), client_of(workspace)
    before = sorted(workspace.path.rglob("*"))
    assert client.post("/v1/cohorts/markers", json=GROUPS, headers=ANALYST).json() == stored
    arguments = ("--cases", "alpha disease", "--controls", json.dumps(GROUPS["controls"]), "--format", "json")
    assert json.loads(psev("markers", *arguments, cwd=workspace.path).stdout) == stored
    assert sorted(workspace.path.rglob("*")) == before


def test_a_new_study_needs_the_key_and_cannot_name_a_file(workspace):
    client = client_of(workspace)
    assert client.post("/v1/cohorts/markers", json=GROUPS).status_code == 401
    for body in ({"cases": {"table": "events.csv"}}, {"ranges": "events.csv"}, {"shuffles": 10**6}, {"controls": None}):
        assert client.post("/v1/cohorts/markers", json=GROUPS | body, headers=ANALYST).status_code == 422


def test_the_terminal_shows_the_ranking_and_its_caveats(workspace):
    shown = psev("markers", "alpha", cwd=workspace.path).stdout
    assert f"   1  LAB:T{PLANTED.marker:02}" in shown
    assert "no date of diagnosis" in shown
    with pytest.raises(NotFoundError, match="Did you mean"):
        workspace.markers("alpah")
