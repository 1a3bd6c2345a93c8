import json
import subprocess
import sys

import pytest

from psev import Workspace
from psev.core.errors import InputError, NotFoundError, StoreError
from tests.clinic import patients
from tests.interfaces.commands import psev
from tests.operations.edits import add_patients, append, rewrite
from tests.operations.routes import ANALYST, client_of


def next_run(workspace, code="B00"):
    add_patients(workspace, code)
    return Workspace(workspace.path).recompute().run


def test_a_rollback_holds_until_something_changes(own_clinic):
    first, ranking = own_clinic.run.id, own_clinic.rank("DOID:2")
    second, _ = next_run(own_clinic), next_run(own_clinic)
    assert [own_clinic.rollback(), own_clinic.rollback()] == [second, first]
    assert own_clinic.rank("DOID:2") == ranking
    rewrite(own_clinic, "events.csv", str)
    assert "was rolled back" in str(own_clinic.recompute())
    with pytest.raises(NotFoundError, match="no run before"):
        own_clinic.rollback()
    assert own_clinic.rollback(second[-4:]) == second
    assert next_run(own_clinic) == own_clinic.run.id > second


def test_no_rollback_to_a_damaged_run_or_one_that_hides_less(own_clinic):
    first = own_clinic.run
    rewrite(own_clinic, "psev.toml", lambda text: text.replace("= 11", "= 12"))
    second = own_clinic.recompute().run
    with pytest.raises(InputError, match="min_patients = 11"):
        own_clinic.rollback()
    (first.folder / "psev/values.npy").unlink()
    with pytest.raises(StoreError, match=r"values\.npy is missing"):
        own_clinic.rollback()
    assert own_clinic.run.id == second


def test_pruning_spares_a_run_that_another_process_holds_and_its_snapshot(own_clinic):
    script = "import psev; run = psev.Workspace().run; print(run.id, flush=True); input(); print(run.snapshot.id)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], cwd=own_clinic.path, **pipes) as reader:
        held = reader.stdout.readline().strip()
        second, third = next_run(own_clinic), next_run(own_clinic)
        report = own_clinic.prune(keep=1)
        assert (report.runs, report.in_use, len(report.snapshots)) == ([second], [held], 1)
        pinned = reader.communicate("\n")[0].strip()
    report = own_clinic.prune(keep=1)
    assert (report.runs, report.snapshots, report.in_use) == ([held], [pinned], [])
    assert own_clinic.layout.runs.ids() == [third]
    assert own_clinic.layout.snapshots.ids() == [own_clinic.run.snapshot.id]


def test_a_recompute_prunes_and_the_current_run_is_always_spared(own_clinic):
    append(own_clinic, "psev.toml", "[recompute]\nkeep = 2\n")
    add_patients(own_clinic, "B00")
    second = own_clinic.recompute().run
    third = next_run(own_clinic)
    own_clinic.rollback()
    own_clinic.prune(keep=1)
    assert [(run.id, run.current) for run in own_clinic.runs().items] == [(third, False), (second, True)]


def test_two_runs_are_compared_in_python_on_the_command_line_and_over_rest(own_clinic):
    first, second = own_clinic.run.id, next_run(own_clinic, "F00")
    compared = own_clinic.compare_runs()
    assert (compared.before.id, compared.after.id) == (first, second)
    assert (compared.changed_inputs, compared.changed_settings) == (["events.csv"], [])
    assert (compared.after.patients - compared.before.patients, compared.after.entry_points) == (15, 8)
    changes = {each.id: (each.patients_before, each.patients_after) for each in compared.items}
    having = sum("DOID:2" in patient for patient in patients())
    assert (compared.items[0].id, changes["DOID:6"], changes["DOID:2"]) == ("DOID:6", (None, 15), (having, having))
    assert client_of(own_clinic).get("/v1/runs/compare", headers=ANALYST).content == compared.to_json()

    def runs(*arguments):
        return psev("runs", *arguments, "--workspace", own_clinic.path)

    assert json.loads(runs("compare", first, "--format", "json").stdout) == json.loads(compared.to_json())
    assert runs("rollback").stderr == f"Run {first} is now current.\n"
    assert f"{first}  yes" in runs().stdout
    assert "Runs deleted: 0" in runs("prune", "--keep", "1").stderr
    assert "There is no run '../x'" in runs("rollback", "../x").stderr
