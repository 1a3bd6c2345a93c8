import json

import pandas as pd
import pytest
from fastapi.testclient import TestClient

from psev.api.access import Access
from psev.api.server import create_app
from tests.cohorts.diary import PEOPLE, SUGAR
from tests.interfaces.commands import psev

COHORT = {"all": ["ICD10CM:A00*", {"attribute": "age", "min": 17}]}


def client_of(workspace, key="analyst"):
    app = create_app(workspace, Access("analyst", "reader"))
    return TestClient(app, base_url="http://127.0.0.1", headers={"Authorization": f"Bearer {key}"})


def nested(depth):
    return "A00.1" if depth == 0 else {"not": nested(depth - 1)}


@pytest.mark.parametrize(
    ("route", "method", "body", "command"),
    [
        ("count", "count_cohort", {"cohort": COHORT}, ["cohort", json.dumps(COHORT), "--count"]),
        (
            "psev",
            "cohort",
            {
                "cohort": COHORT,
                "versus": "B00",
                "type": "Gene",
                "adjust": ["sex"],
                "gene_set": {"genes": ["GEN1", "gen2"]},
            },
            [
                "cohort",
                json.dumps(COHORT),
                "--versus",
                "B00",
                "--type",
                "Gene",
                "--adjust",
                "sex",
                "--genes",
                "GEN1,gen2",
            ],
        ),
        ("explain", "explain_cohort", {"cohort": "B00", "target": "GEN4"}, ["cohort", "B00", "--explain", "GEN4"]),
        ("trend", "trend", {"variable": SUGAR, "bounds": [80, 120]}, ["trend", SUGAR, "--bounds", "80,120"]),
    ],
)
def test_one_answer_through_every_interface(diary, route, method, body, command):
    reply = client_of(diary).post(f"/v1/cohorts/{route}", json=body)
    assert reply.json() == json.loads(getattr(diary, method)(**body).to_json())
    assert reply.json() == json.loads(psev(*command, "--format", "json", "-w", diary.path).stdout)
    assert client_of(diary, "reader").post(f"/v1/cohorts/{route}", json=body).status_code == 403


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"cohort": {"people": []}}, 422, "fewer than 11 patients, or none"),
        ({"cohort": {"people": list(PEOPLE)[:7]}}, 422, "fewer than 11 patients, or none"),
        ({"cohort": {"people": list(PEOPLE)[7:]}}, 422, "comparison group"),
        ({"cohort": "B00", "versus": "B00"}, 422, "comparison group"),
        ({"cohort": "ICD10CM:Q99.9"}, 404, "No vocabulary has"),
        ({"cohort": "Q*"}, 404, "No vocabulary has"),
        ({"cohort": "alpha disese"}, 404, "alpha disease"),
        ({"cohort": nested(17)}, 422, "nested more than 16"),
        ({"cohort": nested(400)}, 422, "nested more than 16"),
        ({"cohort": {"any": ["B00"] * 501}}, 422, "500 criteria"),
        ({"cohort": {"has": "B00", "min_date": 2}}, 422, "Did you mean 'min_dates'"),
        ({"cohort": {"has": "B00", "not": "C00"}}, 422, "Join them"),
        ({"cohort": {"people": ["SECRET-0001", 1.5]}}, 422, "people.2"),
        ({"cohort": {"table": "events.csv"}}, 422, "cannot be named over REST"),
        ({"cohort": {"has": "OMOP:1", "descendants": True}}, 422, "CONCEPT_ANCESTOR"),
        ({"cohort": {"value": SUGAR, "min": 5, "max": 1}}, 422, "`min` is past `max`"),
        ({"cohort": "B00", "gene_set": {"genes": ["2-Sep"]}}, 404, "2-Sep"),
        ({"cohort": "B00", "limit": -1}, 422, "limit"),
    ],
)
def test_refusals_are_clear_and_give_nothing_away(diary, body, status, words):
    reply = client_of(diary).post("/v1/cohorts/psev", json=body)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert words in reply.json()["detail"]
    assert "SECRET" not in reply.text and " 7 " not in reply.text


def test_a_code_of_three_people_is_refused_as_one_of_nobody(clinic):
    replies = [client_of(clinic).post("/v1/cohorts/count", json={"cohort": f"ICD10CM:E00.{n}"}) for n in (7, 8)]
    assert replies[0].text.replace("E00.7", "E00.8") == replies[1].text


def test_json_nested_past_the_parser_is_refused(diary):
    body = '{"cohort":' + '{"not":' * 100_000 + '"B00"' + "}" * 100_001
    reply = client_of(diary).post("/v1/cohorts/psev", content=body, headers={"content-type": "application/json"})
    assert 400 <= reply.status_code < 500


@pytest.mark.parametrize("body", ['{"cohort": {"has": "B00", "has": "C00"}}', r'{"cohort": "\ud800"}'])
def test_json_that_would_be_misread_is_refused(diary, body):
    reply = client_of(diary).post("/v1/cohorts/psev", content=body, headers={"content-type": "application/json"})
    assert reply.status_code == 422


def test_a_posted_signature_changes_nothing(diary):
    before = {path: path.stat().st_mtime_ns for path in diary.path.rglob("*") if path.is_file()}
    reply = client_of(diary).post("/v1/signatures", json={"events": ["B00", "Z99"], "type": "Gene"}).json()
    assert (reply["entry_points"], reply["left_out"], len(reply["values"])) == (["DOID:2"], {"unmapped or rare": 1}, 12)
    assert before == {path: path.stat().st_mtime_ns for path in diary.path.rglob("*") if path.is_file()}


def test_files_on_the_command_line(diary, tmp_path):
    (tmp_path / "ids.csv").write_text("Patient ID;note\n" + "".join(f"{id};x\n" for id in list(PEOPLE)[:60]))
    (tmp_path / "versus.json").write_text(json.dumps({"not": {"table": "ids.csv"}}), encoding="utf-16")
    (tmp_path / "genes.txt").write_text("GEN1\nGEN2\nNOPE\n")
    said = psev("cohort", "ids.csv", "--versus", "versus.json", "--genes", "genes.txt", "-w", diary.path, cwd=tmp_path)
    assert "not in the graph: 1 (NOPE)" in said.stdout and "not (in ids.csv)" in said.stdout
    assert psev("signatures", "--cohort", "ids.csv", "-w", diary.path, cwd=tmp_path).returncode == 0
    assert len(pd.read_parquet(tmp_path / "signatures.parquet")) == 60
    assert "is not JSON" in psev("cohort", "{has: B00}", "-w", diary.path).stderr
