import json
import shutil

import numpy as np
import pytest
from fastapi.testclient import TestClient

from psev import Workspace
from psev.api.access import Access
from psev.api.server import create_app
from psev.app.demo import write_demo
from psev.app.models.candidates.stored import CandidateModel
from psev.core.errors import NotFoundError, QueryError, StoreError
from tests.interfaces.commands import psev

ALL = 25_000


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """With a local code that 30 of the diabetic patients have, and one that 3 have."""
    folder = tmp_path_factory.mktemp("example")
    write_demo("example", folder)
    people = sorted({row.split(",")[0] for row in (folder / "events.csv").read_text().splitlines() if "E11.9" in row})
    rows = [f"{person},LOCAL,{code}" for code, count in (("COMMON", 30), ("RARE", 3)) for person in people[:count]]
    (folder / "local.csv").write_text("\n".join(["person,system,code", *rows]))
    settings = (folder / "psev.toml").read_text()
    (folder / "psev.toml").write_text(f'models = ["candidates"]\n{settings}\n[[ehr]]\npath = "local.csv"\n')
    workspace = Workspace(folder)
    workspace.build()
    return workspace


@pytest.mark.parametrize("ranker", ["discovery", "graph"])
def test_every_gene_is_a_candidate_or_linked_and_its_parts_add_up(example, ranker):
    new, old = (example.candidates("obesity", ranker=ranker, known=known, limit=ALL) for known in (False, True))
    linked = {edge.target for edge in example.edges("DOID:9970", limit=ALL).items if edge.target.startswith("NCBI")}
    assert {each.id for each in old.items} == linked
    assert all(each.links for each in old.items)
    assert not any(each.links for each in new.items)
    assert new.total + old.total == example.nodes(type="Gene").total
    assert [each.rank for each in new.items] == list(range(1, new.total + 1))
    assert new.items == sorted(new.items, key=lambda each: (-each.score, each.id))
    for each in new.items:
        assert each.score == pytest.approx(each.popularity + each.specific, abs=1e-5)
        assert each.specific == pytest.approx(sum(each.parts.values()), abs=1e-5)
    assert example.candidates("obesity", ranker=ranker, limit=3, offset=2).items == new.items[2:5]


def test_popularity_is_the_same_for_every_disease(example):
    one, other = (
        {e.id: e.popularity for e in example.candidates(name, limit=ALL).items} for name in ("gout", "obesity")
    )
    assert len(one.keys() & other.keys()) > 50
    assert all(one[id] == other[id] for id in one.keys() & other.keys())


def test_evidence_is_in_the_graph(example):
    result = example.candidates("ulcerative colitis", paths=2, limit=3)
    assert result.query.like[0].name == "Crohn's disease"
    for each in result.items:
        assert each.paths == example.paths(result.query.id, each.id, limit=2).items
        assert each.related
        for name in each.related:
            assert len(example.paths(name, each.id).items[0].edges) == 1


def test_every_condition_gets_an_answer_and_only_diseases_are_called_measured(example):
    for type in ("Disease", "Symptom", "SideEffect"):
        for node in example.nodes(type=type, limit=ALL).items:
            result = example.candidates(node.id, paths=0, limit=5)
            assert len(result.items) == 5
            assert np.isfinite([each.score for each in result.items]).all()
            assert ("much less is known" in result.query.note) == (type != "Disease")


def test_a_code_is_answered_as_its_node_or_else_from_its_patients(example):
    assert example.candidates("ICD10CM:E11.9") == example.candidates("type 2 diabetes mellitus")
    result = example.candidates("local:common")
    assert (result.query.id, result.query.type, result.query.genes) == ("LOCAL:COMMON", "Code", 0)
    assert result.query.like[0].name == "type 2 diabetes mellitus"
    assert "much less is known" in result.query.note
    assert result.total == example.nodes(type="Gene").total


def test_a_rare_code_looks_like_one_that_nobody_has(example):
    errors = []
    for code in ("LOCAL:RARE", "LOCAL:RARF"):
        with pytest.raises(NotFoundError) as error:
            example.candidates(code)
        errors.append(str(error.value).replace(code, ""))
    assert errors[0] == errors[1]
    stored = [path.read_bytes() for path in (example.run.folder / "candidates").rglob("*") if path.is_file()]
    assert any(b"LOCAL:COMMON" in each for each in stored)
    assert not any(b"LOCAL:RARE" in each for each in stored)


@pytest.mark.parametrize(
    "arguments", [{"node": "FTO"}, {"node": ""}, {"ranker": "z"}, {"paths": -1}, {"exclude": ["?"]}, {"limit": -1}]
)
def test_bad_questions_get_a_remedy(example, arguments):
    with pytest.raises(QueryError) as error:
        example.candidates(**{"node": "obesity"} | arguments)
    assert error.value.remedy


def test_python_the_command_line_and_rest_agree(example):
    expected = json.loads(example.candidates("obesity", ranker="graph", limit=4).to_json())
    options = ("--ranker", "graph", "--limit", "4", "--format", "json")
    assert json.loads(psev("candidates", "obesity", *options, cwd=example.path).stdout) == expected
    client = TestClient(create_app(example, Access("analyst", None)), base_url="http://127.0.0.1")
    assert client.get("/v1/candidates/obesity?ranker=graph&limit=4").json() == expected
    assert [client.get(f"/v1/candidates/{text}").status_code // 100 for text in ("FTO", "nothing")] == [4, 4]
    assert {"score", "related_diseases", "paths"} <= set(example.candidates("obesity").to_pandas())


def test_it_is_served_without_the_records_and_damage_is_named(example, tmp_path):
    copy = Workspace(shutil.copytree(example.path, tmp_path / "copy", ignore=shutil.ignore_patterns("private")))
    assert copy.candidates("LOCAL:COMMON") == example.candidates("LOCAL:COMMON")
    (copy.run.folder / "candidates" / "likeness.npy").unlink()
    with pytest.raises(StoreError, match="damaged"):
        CandidateModel.of(Workspace(copy.path).run)


def test_a_run_without_the_model_says_why(clinic):
    with pytest.raises(NotFoundError, match="among 20 or more genes"):
        clinic.candidates("DOID:1")


def test_the_experiments_run_or_say_what_they_lack(example):
    result = example.evaluate(only=["candidates"])
    (experiment,), (skipped,) = result.items, result.skipped
    fold = {
        (each.condition, each.method): each.value for each in experiment.figures if each.measure == "fold, all genes"
    }
    assert fold["deleted", "candidates"] > 2 * fold["deleted", "candidates, wrong disease"]
    assert fold["shuffled labels", "candidates"] < fold["deleted", "candidates"] / 2
    assert (skipped.id, "GWAS" in skipped.reason) == ("candidates-later", True)
