import csv
import json
import subprocess
import sys

import pytest

from tests.interfaces.commands import PSEV, psev, serving


def test_the_demo_builds_and_serves_and_says_what_it_is(tmp_path):
    with serving(*PSEV, "demo", cwd=tmp_path) as (client, key):
        ranking = client.get("/v1/psev/E11.9?type=Compound&limit=5").json()
        assert "Metformin" in [item["name"] for item in ranking["items"]]
        assert "Model-written illustration" in ranking["notice"]
        assert "Model-written illustration" in client.get("/openapi.json").json()["info"]["description"]
        assert client.get("/v1/runs").status_code == 401
        assert client.get("/v1/runs", headers={"Authorization": f"Bearer {key}"}).json()["total"] == 1
        # The demo runs again in its own folder, and the server follows.
        assert "Model-written illustration" in psev("demo", "--no-serve", cwd=tmp_path).stdout
        assert client.get("/readyz").json()["run"] > ranking["run"]
    folder = tmp_path / "psev-demo-example"
    assert (folder / ".psev/analyst-key").read_text().strip() == key
    assert folder.stat().st_mode & 0o777 == 0o700
    assert "Model-written illustration" in psev("similar", "asthma", "--format", "csv", cwd=folder).stdout


def test_the_demo_never_writes_over_a_workspace(own_clinic):
    settings = (own_clinic.path / "psev.toml").read_text()
    assert "already holds other files" in psev("demo", "--workspace", own_clinic.path).stderr
    assert (own_clinic.path / "psev.toml").read_text() == settings


def test_a_key_from_the_environment_is_never_printed(clinic, monkeypatch):
    monkeypatch.setenv("PSEV_ANALYST_KEY", "from-the-environment")
    with serving(*PSEV, "serve", cwd=clinic.path) as (client, key):
        assert key is None
        assert client.get("/v1/runs", headers={"Authorization": "Bearer from-the-environment"}).status_code == 200
        assert "Choose another --port" in psev("serve", "--port", client.base_url.port, cwd=clinic.path).stderr


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("rank DOID:1 --type Gene --no-known --score value", {"type": "Gene", "known": False, "score": "value"}),
        ("similar DOID:1 --limit 2 --offset 1", {"limit": 2, "offset": 1}),
        ("explain DOID:1 GEN2 --no-direct --paths 1", {"direct": False, "paths": 1}),
        ("paths DOID:1 GEN9 --exclude AeG", {"exclude": ["AeG"]}),
        ("entry-points", {}),
        ("nodes twin", {}),
        ("code A00", {}),
    ],
)
def test_a_query_prints_the_rest_reply_or_a_table(clinic, command, options):
    name, *arguments = command.split(" --")[0].split()
    result = getattr(clinic, name.replace("-", "_"))(*arguments, **options)
    assert json.loads(psev(*command.split(), "--format", "json", cwd=clinic.path).stdout) == json.loads(
        result.to_json()
    )
    first = result.rows()[0]
    assert first.get("id", first.get("path")) in psev(*command.split(), "--workspace", clinic.path).stdout


def test_a_formula_stays_text_in_csv(clinic):
    rows = csv.DictReader(psev("nodes", "odd", "--format", "csv", cwd=clinic.path).stdout.splitlines())
    assert next(rows)["name"].startswith("'=SUM")


@pytest.mark.parametrize(
    ("name", "content", "cause", "remedy"),
    [
        ("events.csv", "patient,code\nSECRET,1\n", "no column 'person'", "columns = { person"),
        ("events.csv", "person,code\n", "has no rows", "Export it again"),
        ("events.csv", "person,code\nSECRET,X:1\n", "none of its codes maps", "SSSOM"),
        (
            "edges.sif",
            "source\tmetaedge\ttarget\nGene::1\tGiG\tGene::99\n",
            "row 2: the edge's target 'Gene::99'",
            "Add the node",
        ),
    ],
)
def test_bad_input_gets_cause_and_remedy_and_changes_nothing(own_clinic, name, content, cause, remedy):
    def stored():
        return {path: path.read_bytes() for path in own_clinic.layout.folder.rglob("*") if path.is_file()}

    before = stored()
    (own_clinic.path / name).write_text(content)
    failed = psev("load", cwd=own_clinic.path)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert [text for text in (name, cause, remedy) if text not in failed.stderr] == []
    assert [text for text in ("Traceback", "SECRET") if text in failed.stderr] == []
    assert stored() == before


def test_an_unknown_node_gets_the_closest_matches(clinic):
    failed = psev("rank", "beta diseese", cwd=clinic.path)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.startswith("Error: No node is known as 'beta diseese'. Give a node's id")
    assert "Closest matches: beta disease (Disease, DOID:2)" in failed.stderr


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"numpy", "pydantic"}),
        ("rank DOID:1", {"numba", "scipy", "pandas", "duckdb", "fastapi", "psev.core.sections"}),
    ],
)
def test_a_command_imports_only_what_it_needs(clinic, command, unwanted):
    arguments = [sys.executable, "-X", "importtime", "-m", "psev", *command.split()]
    said = subprocess.run(arguments, cwd=clinic.path, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in said.splitlines()}
    assert "typer" in imported
    assert imported & unwanted == set()
