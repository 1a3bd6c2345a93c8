import hashlib
import shutil
from pathlib import Path

import numpy as np
import pytest

from psev import PsevError, Workspace
from psev.app.operations.freshness import input_hashes
from psev.app.storage.versions import Version
from psev.core.privacy import shown_count, shown_share
from tests import clinic as made_up
from tests.conftest import built
from tests.oracles import transition_matrix


def rarely_shared_but_shown(workspace):
    """Turn every served vector back into its restart, and look for what few of its cohort have."""
    leaks = []
    for entry_point in workspace.entry_points().items:
        vector = workspace.vector(entry_point.id)
        values = np.array(vector.values)
        restart = (values - 0.9 * transition_matrix(len(values), made_up.edges_among(vector.ids)) @ values) / 0.1
        cohort = [patient for patient in made_up.patients() if entry_point.id in patient]
        # One patient of 200 with 8 entry points would still weigh 6e-4.
        shown = [id for id, weight in zip(vector.ids, restart, strict=True) if abs(weight) > 1e-4]
        assert entry_point.id in shown
        leaks += [id for id in shown if sum(id in patient for patient in cohort) < 11]
    return leaks


def test_inverting_a_vector_shows_nothing_that_few_patients_share(clinic, tmp_path):
    assert rarely_shared_but_shown(clinic) == []
    assert max(each.weight_left_out for each in clinic.entry_points().items) > 0.1
    assert "DOID:5" in rarely_shared_but_shown(built(tmp_path, min_patients=1))


def test_three_patients_look_like_none(clinic):
    def refusal(id, name):
        with pytest.raises(PsevError) as error:
            clinic.rank(id)
        return error.value.cause.replace(id, "").replace(name, "")

    assert refusal("DOID:5", "rare") == refusal("DOID:6", "unseen")
    for rare, unseen in (
        (clinic.node("DOID:5"), clinic.node("DOID:6")),
        (clinic.code("E00.7").nodes[0], clinic.code("F00.7").nodes[0]),
    ):
        assert rare.patients is unseen.patients is None
    assert clinic.node("DOID:5").codes == []


def test_a_run_holds_no_person_or_rare_code_and_is_served_without_its_private_part(clinic, tmp_path):
    runs = shutil.copytree(clinic.layout.runs.folder, tmp_path / ".psev/runs", ignore=shutil.ignore_patterns("private"))
    shared = Workspace(tmp_path)
    assert shared.explain("A00", "GEN2") == clinic.explain("A00", "GEN2")
    assert "ICD10CM:E00.7" not in {*shared.run.codebook.links, *shared.run.codebook.descriptions}
    for path in runs.rglob("*.*"):
        assert b"SECRET" not in path.read_bytes()
        assert b"E00.7" not in path.read_bytes()


def test_only_the_owner_can_read_what_a_workspace_makes(own_clinic):
    own_clinic.analyst_key()
    made = [own_clinic.layout.folder, *own_clinic.layout.folder.rglob("*")]
    assert [path for path in made if path.stat().st_mode & 0o077] == []


def test_the_load_report_hides_small_counts(own_clinic):
    with (own_clinic.path / "events.csv").open("a") as file:
        file.write("SECRET-1,ICD10CM,\n" * 3 + ",ICD10CM,B00\n" * 12)
    report = str(own_clinic.load())
    assert "fewer than 11 rows with no code" in report
    assert "left out 12 rows with no person" in report
    assert "SECRET" not in report


def test_no_small_part_or_remainder_can_be_read_off_a_share():
    assert [shown_count(count, 11) for count in (0, 1, 10, 11)] == ["0", "fewer than 11", "fewer than 11", "11"]
    shares = [shown_share(part, 100, 11) for part in (0, 10, 11, 90, 100)]
    assert shares == ["none", "fewer than 11", "11.0%", "all but fewer than 11", "all"]


def test_a_common_code_takes_no_description_from_one_persons_row(own_clinic):
    rows = [(person, "ICD10CM:A00", "") for person in range(20)]
    rows += [(person, "X:1", f"SECRET note {person}") for person in range(20)] + [(0, "X:1", "SECRET note 0")] * 30
    rows += [(person, "X:2", "Shared name") for person in range(20)]
    lines = "".join(f"{person},{code},{description}\n" for person, code, description in rows)
    (own_clinic.path / "events.csv").write_text("person,code,description\n" + lines)
    own_clinic.load(), own_clinic.build(allow_drop=True)
    assert {each.code: each.description for each in own_clinic.coverage().items} == {"X:1": None, "X:2": "Shared name"}


def test_a_runs_manifest_does_not_name_the_files_of_an_extracts_folder():
    manifest = {
        "settings": {"ehr": [{"path": "/bundles"}]},
        "inputs": {path: {"sha256": path[-1]} for path in ("/bundles/SECRET 1", "/bundles/SECRET 2", "/nodes 3")},
    }
    hashes = input_hashes(Version("", Path(), manifest))
    assert hashes == {"/bundles": hashlib.sha256(b"12").hexdigest(), "/nodes 3": "3"}
