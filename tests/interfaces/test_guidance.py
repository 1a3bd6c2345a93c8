"""The small mistakes of a newcomer get the next step."""

import json
import os
import subprocess
import sys

import pytest

import psev as package
from psev import PsevError, Workspace
from tests.interfaces.commands import psev
from tests.operations.routes import ANALYST, client_of


def test_the_version_is_the_same_everywhere(clinic):
    assert psev("--version").stdout == f"psev {package.__version__}\n"
    assert client_of(clinic).get("/openapi.json").json()["info"]["version"] == package.__version__


def test_a_query_outside_a_workspace_says_how_to_find_one(tmp_path):
    with pytest.raises(PsevError, match="psev init EXTRACT"):
        Workspace(tmp_path).rank("asthma")
    (tmp_path / "study").mkdir()
    (tmp_path / "study/psev.toml").touch()
    with pytest.raises(PsevError, match="Go into study"):
        Workspace(tmp_path).rank("asthma")


@pytest.mark.parametrize(("text", "remedy"), [("A00*", "ask `cohort`"), ("A00* and I10", '{"all": ')])
def test_a_cohort_in_place_of_a_node(clinic, text, remedy):
    with pytest.raises(PsevError) as refusal:
        clinic.rank(text)
    assert remedy in refusal.value.remedy


def test_an_empty_answer_says_so(clinic):
    assert "No node matches" in str(clinic.nodes("zzzz"))
    assert "Nothing matches" in str(clinic.codes("zzzz"))


def test_a_node_is_found_by_the_description_of_its_code(nhds):
    assert "Gout" in [node.name.title() for node in nhds.nodes("lead-induced chronic gout, left knee").items]


def test_a_printed_result_is_the_commands_table(clinic):
    ranking = clinic.rank("DOID:1", type="drugs")
    assert {item.type for item in ranking.items} == {"Compound"}
    assert psev("rank", "DOID:1", "--type", "Compound", cwd=clinic.path).stdout == f"{ranking}\n"


def test_few_entry_points_bound_z_and_get_a_caution(clinic, nhds):
    ranking, count = clinic.rank("DOID:1"), clinic.entry_points().total
    assert ranking.items[0].z <= (count - 1) ** 0.5 + 1e-5
    assert f"only {count} entry points" in ranking.query.note
    assert "entry points" not in nhds.rank("asthma").query.note


def test_a_disease_that_is_also_a_side_effect_says_so(nhds):
    assert "drugs that cause it" in nhds.rank("asthma").query.note
    assert "drugs that cause it" in " ".join(nhds.cohort("493*", type="Disease").notes)


def test_status_tells_of_an_unbuilt_load_and_a_failed_recompute(own_clinic):
    first = psev("status", cwd=own_clinic.path)
    assert (first.returncode, first.stderr) == (0, "")
    assert f"Current run: {own_clinic.run.id}" in first.stdout
    own_clinic.load(force=True)
    assert "`psev build` takes it in" in psev("code", "A00", cwd=own_clinic.path).stderr
    (own_clinic.path / "events.csv").write_text("person,code\n")
    with pytest.raises(PsevError):
        own_clinic.recompute()
    failed = psev("status", cwd=own_clinic.path)
    assert failed.returncode == 1
    assert "Latest recompute: failed" in failed.stdout
    assert "has no rows" in failed.stdout


def test_a_body_is_json_whatever_it_is_called(clinic):
    headers = ANALYST | {"Content-Type": "application/x-www-form-urlencoded"}
    reply = client_of(clinic).post("/v1/cohorts/count", content=json.dumps({"cohort": "A00*"}), headers=headers)
    assert reply.content == clinic.count_cohort("A00*").to_json()


def test_a_commands_name_leads_to_its_route(clinic):
    assert "`psev rank` is /v1/psev/{id}." in client_of(clinic).get("/v1/rank/DOID:1").json()["detail"]


def test_a_notebook_saves_no_whole_vector(nhds):
    signature = nhds.signature(["ICD9CM:250.00"])
    assert len(signature._repr_mimebundle_()["text/plain"]) < 1000 < len(signature.values)


def test_kernels_run_with_nowhere_to_cache_them(tmp_path):
    script = tmp_path / "kernel.py"
    script.write_text(
        "from psev.engine.compiled import compiled\n@compiled\ndef twice(x): return 2 * x\nprint(twice(4))"
    )
    # No user can make a folder where a file is.
    (tmp_path / "__pycache__").touch()
    homeless = os.environ | dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(script))
    done = subprocess.run([sys.executable, script], env=homeless, capture_output=True, text=True)
    assert done.stdout == "8\n"
    assert "Set NUMBA_CACHE_DIR" in done.stderr
