"""Storing, serving and skipping."""

import json
import shutil
import stat
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from psev import Workspace
from psev.api.access import Access
from psev.api.server import create_app
from psev.app.evaluation.evaluate import evaluate
from psev.app.models.inputs import BuildInputs
from psev.core.errors import BusyError, InputError, NotFoundError, StoreError
from psev.core.progress import Progress
from psev.core.settings import read_settings
from tests.evaluation.town import GOLD, PAPERS, built_town, edges
from tests.interfaces.commands import psev


def client_of(workspace):
    return TestClient(create_app(workspace, Access("analyst")), base_url="http://127.0.0.1:8000")


def ids(result):
    return [each.id for each in result.items]


def test_a_running_server_sees_what_the_command_stores(own_town):
    client = client_of(own_town)
    for url in ("/v1/evaluation", "/v1/heatmap?edges=deleted"):
        assert (client.get(url).status_code, "psev evaluate" in client.get(url).text) == (404, True)
    assert client.get("/v1/heatmap").json()["values"] == own_town.heatmap().values

    printed = json.loads(psev("evaluate", "--format", "json", "-w", own_town.path).stdout)
    assert client.get("/v1/evaluation").json() == printed
    assert {each["id"] for each in printed["items"]} >= set(PAPERS)
    assert all(each["reason"] for each in printed["skipped"])
    assert client.get("/v1/evaluation?only=nulls,clusters").json()["total"] == 2
    assert client.get("/v1/evaluation?only=nuls").status_code == 404
    assert client.get("/v1/heatmap?edges=deleted").json()["edges"] == "deleted"
    path = own_town.run.folder / "evaluation.json"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "SECRET" not in path.read_text()


def test_the_terminal_sets_the_controls_beside_each_figure(town):
    lines = psev("evaluation", "--only", "disease-diseases", "-w", town.path).stdout.splitlines()
    (heading,), (row,) = ([line for line in lines if line.startswith(start)] for start in ("condition", "deleted"))
    figures = town.evaluation(only=["disease-diseases"]).items[0].figures
    for figure in (each for each in figures if each.condition == "deleted"):
        assert float(row[heading.index(figure.method) :].split()[0]) == pytest.approx(figure.value, abs=0.01)
    assert "predicts nothing" in psev("heatmap", "-w", town.path).stdout
    assert town.heatmap().to_pandas().shape == (len(town.heatmap().diseases), 2 + len(town.heatmap().genes))


def test_only_replaces_just_those_and_a_new_run_starts_without_figures(own_town):
    own_town.evaluate(only=["side-effect-anatomy", "added-back"])
    before = own_town.evaluation(only=["added-back"])
    settings = own_town.path / "psev.toml"
    settings.write_text(settings.read_text().partition("[evaluation]")[0])
    assert ids(own_town.evaluate(only=["side-effect-anatomy,disease-genes"])) == ["disease-genes"]
    after = own_town.evaluation()
    assert ids(after) == ["disease-genes", "added-back", "added-back-by-type"]
    assert after.items[1:] == before.items
    assert "side_effect_anatomy" in after.skipped[0].reason
    assert own_town.evaluate(only=["added-back-by-type"]) == before
    own_town.build()
    with pytest.raises(NotFoundError, match="psev evaluate"):
        own_town.evaluation()


def test_one_thread_gives_the_same_figures(town, own_town, tmp_path):
    inputs = BuildInputs.of(own_town.run, read_settings(own_town.path), tmp_path, Progress(), 1)
    assert evaluate(inputs, PAPERS) == evaluate(replace(inputs, threads=3), PAPERS) == town.evaluation()


def test_stored_results_need_nothing_private(town, tmp_path):
    shared = Workspace(shutil.copytree(town.path, tmp_path / "a", ignore=shutil.ignore_patterns("private", "patients")))
    assert (shared.evaluation(), shared.heatmap()) == (town.evaluation(), town.heatmap())
    with pytest.raises(NotFoundError, match="does not hold the records"):
        shared.evaluate()


def test_mistakes_change_nothing_that_is_stored(own_town):
    before = own_town.evaluate(only=["disease-diseases"])
    with pytest.raises(NotFoundError, match="Did you mean 'nulls'"):
        own_town.evaluate(only=["null"])
    with pytest.raises(NotFoundError, match=r"'clusters' has not been run yet.*`psev evaluate --only clusters`"):
        own_town.evaluation(only=["disease-diseases", "clusters"])
    with pytest.raises(NotFoundError, match=r"no experiment 'cluster'.*Did you mean 'clusters'"):
        own_town.evaluation(only=["cluster"])
    with own_town.layout.changing(), pytest.raises(BusyError):
        Workspace(own_town.path).evaluate()
    for content, cause in {"a,b\n1,2\n": "no column.*'side_effect'", "side_effect,anatomy\nx,y\n": "no row"}.items():
        (own_town.path / "gold.tsv").write_text(content)
        with pytest.raises(InputError, match=cause):
            own_town.evaluate()
    assert own_town.evaluation() == before


def test_a_damaged_file_is_named_and_can_be_replaced(own_town):
    for content, remedy in {'{"clusters": {"exp': "without --only", '{"clusters": 2}': "damaged"}.items():
        (own_town.run.folder / "evaluation.json").write_text(content)
        with pytest.raises(StoreError, match=remedy):
            own_town.evaluation()
    assert own_town.evaluate() == own_town.evaluation()


def test_the_gold_file_takes_names_and_counts_what_it_cannot_use(town, own_town):
    rows = [f"Name of {effect};{site.lower()}" for effect, site in GOLD]
    lines = ["My links", "Side effect;Anatomy", *rows, "", "headache;ANATOMY:01", "SIDEEFFECT:01;GENE:01"]
    (own_town.path / "gold.tsv").write_text("\r\n".join(lines), encoding="utf-16")
    (found,) = own_town.evaluate(only=["side-effect-anatomy"]).items
    assert found.figures == town.evaluation(only=["side-effect-anatomy"]).items[0].figures
    assert any("2 rows" in note and "first row 18" in note for note in found.notes)


@pytest.mark.parametrize(
    ("types", "left"),
    [
        ({"Gene": "Protein"}, {"disease-diseases", "compound-compounds", "side-effect-anatomy", "first-neighbours"}),
        ({"Disease": "Trait"}, set()),
    ],
)
def test_what_the_graph_does_not_allow_is_listed_and_stops_nothing(tmp_path, types, left):
    workspace = built_town(tmp_path, edges(), types)
    result = workspace.evaluate(only=PAPERS)
    assert set(ids(result)) == left
    assert {each.id for each in result.skipped} == set(PAPERS) - left
    for url in ("/v1/heatmap", "/v1/heatmap?edges=deleted"):
        reply = client_of(workspace).get(url)
        assert (reply.status_code, "no Disease-Gene edge" in reply.text) == (404, True)


def test_a_tiny_workspace_is_evaluated_as_far_as_it_goes(own_clinic):
    result = own_clinic.evaluate()
    assert "disease-genes" in ids(result)
    assert {"compound-genes", "clusters"} <= {each.id for each in result.skipped}
    assert len(own_clinic.heatmap().diseases) == 3
