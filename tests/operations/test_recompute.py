import json
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import numpy as np
import pytest

from psev import Workspace
from psev.app.models.psev import resources
from psev.app.operations.checks import RefusedError, Totals, check_totals
from psev.app.operations.schedule import Schedule
from psev.core.errors import InputError, StoreError
from psev.core.progress import Progress
from psev.loaders.mapping.builtin import Builtin
from tests.interfaces.commands import psev
from tests.operations.edits import add_patients, append, contents, fresh_build, rewrite


def test_the_same_inputs_make_no_new_run_even_when_written_again(own_clinic):
    first = own_clinic.run.id
    assert (own_clinic.recompute().run, own_clinic.recompute_status().state) == (first, "unchanged")
    rewrite(own_clinic, "events.csv", str)
    append(own_clinic, "psev.toml", "[recompute]\nkeep = 3\n")
    assert own_clinic.recompute().run == first
    assert own_clinic.recompute(force=True).run != first


def test_new_patients_solve_only_the_new_entry_points(own_clinic, tmp_path):
    first = own_clinic.run
    add_patients(own_clinic, "A00.1", "B00")
    own_clinic.recompute()
    assert own_clinic.run.manifest["psev"]["walks_solved"] == 0
    assert (own_clinic.run.folder / "psev/basis.npy").samefile(first.folder / "psev/basis.npy")
    add_patients(own_clinic, "F00", "B00")
    own_clinic.recompute()
    assert own_clinic.run.manifest["psev"]["walks_solved"] == 1
    assert contents(own_clinic.run) == contents(fresh_build(own_clinic, tmp_path / "fresh").run)


def test_each_kind_of_change_gives_what_a_fresh_build_would(own_clinic, tmp_path):
    (own_clinic.path / "more.csv").write_text("person,system,code\nSECRET-0001,ICD10CM,C00\n,ICD10CM,C00\n")
    changes = [
        ("psev.toml", lambda text: text + '[[ehr]]\npath = "more.csv"\n'),
        ("edges.sif", lambda text: text + "Gene::12\tGiG\tGene::1\n"),
        ("nodes.tsv", lambda text: text.replace("GEN12", "RENAMED")),
        ("links.sssom.tsv", lambda text: text + "ICD10CM:Z99\tskos:exactMatch\tDOID:6\n"),
        ("psev.toml", lambda text: text.replace("= 11", "= 25")),
    ]
    for name, change in changes:
        before = contents(own_clinic.run)
        rewrite(own_clinic, name, change)
        own_clinic.recompute()
        assert before != contents(own_clinic.run) == contents(fresh_build(own_clinic, tmp_path / "fresh").run), name


def test_an_unchanged_extract_and_graph_are_not_read_again(own_clinic):
    def loaded():
        snapshot = own_clinic.run.snapshot.folder
        return {file.stat().st_ino for file in (*snapshot.glob("events/*/*"), *snapshot.glob("steps/*"))}

    shutil.copy(own_clinic.path / "events.csv", own_clinic.path / "recent.csv")
    append(own_clinic, "psev.toml", '[[ehr]]\npath = "recent.csv"\n')
    own_clinic.recompute()
    before = loaded()
    add_patients(own_clinic, "B00", name="recent.csv")
    own_clinic.recompute()
    # Only the second extract's events, and what it told.
    assert (len(before), len(loaded() - before)) == (5, 2)


def test_a_model_is_rebuilt_for_its_own_settings_files_and_people(own_clinic):
    def psevs_are_taken_over():
        report = own_clinic.recompute()
        assert report.is_new
        return "The psev model is as it was." in report.notes

    (own_clinic.path / "controls.csv").write_text("person\nSECRET-0100\n")
    study = 'name = "a"\ncases = {people = ["SECRET-0001"]}\ncontrols = {table = "controls.csv"}\n'
    append(own_clinic, "psev.toml", f"[[markers.studies]]\n{study}")
    assert psevs_are_taken_over()
    rewrite(own_clinic, "psev.toml", lambda text: text.replace("0001", "0002"))
    assert psevs_are_taken_over()
    append(own_clinic, "controls.csv", "SECRET-0101\n")
    assert psevs_are_taken_over()
    rewrite(own_clinic, "psev.toml", lambda text: f'notice = "Draft"\n{text}')
    assert psevs_are_taken_over()
    assert own_clinic.rank("DOID:1").notice == "Draft"
    assert not own_clinic.recompute().is_new


@pytest.mark.parametrize(
    ("name", "change", "measure"),
    [
        ("events.csv", lambda text: "\n".join(text.splitlines()[:400]), "number of patients"),
        ("events.csv", lambda text: "\n".join(dict.fromkeys(text.splitlines())), "number of rows"),
        ("events.csv", lambda text: re.sub(".*RXNORM.*\n", "", text), "number of drug rows"),
        ("links.sssom.tsv", lambda text: text.replace("A00", "A01").replace("B00", "B01"), "rows that reach a node"),
    ],
)
def test_a_collapse_is_refused_until_it_is_allowed(own_clinic, name, change, measure):
    first = own_clinic.run.id
    rewrite(own_clinic, name, change)
    for attempt in (own_clinic.recompute, own_clinic.recompute, own_clinic.build):
        with pytest.raises(RefusedError, match=f"{measure} fell by more than 25%"):
            attempt()
    assert (own_clinic.layout.runs.ids(), own_clinic.recompute_status().state) == ([first], "refused")
    assert own_clinic.recompute(allow_drop=True).run == own_clinic.run.id != first


@pytest.mark.parametrize(("rot", "cause"), [(np.nan, "not finite"), (0.5, "does not sum to 1")])
def test_wrong_numbers_do_not_go_live(own_clinic, rot, cause):
    np.load(own_clinic.run.folder / "psev/basis.npy", mmap_mode="r+")[0, 0] = rot
    add_patients(own_clinic, "B00")
    with pytest.raises(RefusedError, match=f"{cause}.*--force"):
        own_clinic.recompute()
    assert own_clinic.recompute(force=True).is_new


@pytest.mark.parametrize("pattern", ["runs/*/psev/basis.npy", "patients/*/events/*/*", "store/*/edges.parquet"])
def test_a_recompute_mends_a_file_that_was_cut_short(own_clinic, pattern):
    before = contents(own_clinic.run)
    (file,) = own_clinic.layout.folder.glob(pattern)
    file.write_bytes(file.read_bytes()[:-9])
    report = own_clinic.recompute()
    assert ("basis.npy is missing, cut short" in str(report)) == pattern.startswith("runs")
    assert contents(own_clinic.run) == before
    own_clinic.build()


def test_an_extract_that_is_still_being_written_is_not_loaded(own_clinic):
    class Writing(Progress):
        def show(self, name, total):
            if name == "Mapping codes":
                add_patients(own_clinic, "B00")
            return super().show(name, total)

    with pytest.raises(InputError, match="changed while it was being read"):
        own_clinic.recompute(progress=Writing(), force=True)
    assert own_clinic.recompute().is_new


def test_too_little_memory_or_disk_is_found_before_the_solver_starts(own_clinic, monkeypatch):
    monkeypatch.setattr(resources, "available_memory", lambda: 1000)
    progress = Progress()
    with pytest.raises(StoreError, match=r"need about .* of memory, and 0.001 MB are available. Lower --threads"):
        own_clinic.build(progress=progress)
    assert "Counting shared entry points" not in progress.seconds
    # Two arrays of 20,000 by ten billion, at four bytes.
    with pytest.raises(StoreError, match=r"need 1,600,004.8 GB of disk.*psev runs prune"):
        resources.Needs.of(nodes=10**10, edges=0, entry_points=20_000, threads=1).check(own_clinic.path)


def test_exit_codes_and_logs(own_clinic):
    def recompute():
        done = psev("recompute", "--workspace", own_clinic.path)
        *_, last = map(json.loads, done.stderr.splitlines())
        return done.returncode, last["event"], last["level"]

    assert recompute() == (0, "recompute_ended", "info")
    with own_clinic.layout.changing():
        assert recompute() == (3, "recompute_failed", "error")
    rewrite(own_clinic, "events.csv", lambda text: "\n".join(text.splitlines()[:400]))
    assert recompute() == (4, "recompute_failed", "error")
    append(own_clinic, "psev.toml", "[recompute]\nkeep = 0\n")
    assert recompute() == (1, "recompute_failed", "error")
    status = Workspace(own_clinic.path).recompute_status()
    assert (status.state, "recompute.keep" in status.detail) == ("failed", True)
    assert status.last_success < status.started


@pytest.mark.parametrize(
    ("line", "days"),
    [
        ("30 2 * * *", [2, 3, 4]),
        ("30 2 * * 0", [3, 10, 17]),
        ("30 2 * * 7", [3, 10, 17]),
        ("30 2 * * 1-5", [4, 5, 6]),
        ("30 2 * * Fri-Sun", [2, 3, 8]),
        ("30 2 * * */3", [2, 3, 6]),
        ("30 2 5 * mon", [4, 5, 11]),
        ("@weekly", [3, 10, 17]),
    ],
)
def test_a_schedule_means_what_it_does_to_cron(line, days):
    moment = datetime(2027, 1, 1, 12).astimezone(UTC)  # a Friday
    assert [(moment := Schedule(line).after(moment)).day for _ in days] == days


@pytest.mark.parametrize("line", ["", "nightly", "* * * *", "60 * * * *", "* * * * 8", "* * * * */0", "0 0 30 2 *"])
def test_a_bad_schedule_is_refused(line):
    with pytest.raises(InputError, match="no schedule"):
        Schedule(line)


def test_finding_that_nothing_changed_imports_no_reader_and_no_model(own_clinic):
    script = "import psev, sys; assert not psev.Workspace().recompute().is_new; print(*sys.modules)"
    ended = subprocess.run(
        [sys.executable, "-c", script], cwd=own_clinic.path, capture_output=True, text=True, check=True
    )
    assert not {"numba", "scipy", "duckdb", "pandas", "sklearn"} & set(ended.stdout.split())


def test_new_codes_are_mapped_without_reading_the_vocabularies_again(own_clinic, sources, monkeypatch):
    rewrite(own_clinic, "psev.toml", lambda text: f"sources = '{sources}'\n" + text.replace("builtin = false", ""))
    own_clinic.recompute(allow_drop=True)
    monkeypatch.setattr(Builtin, "__init__", lambda *given: pytest.fail("The vocabularies were read again."))
    add_patients(own_clinic, "J45.909")
    own_clinic.recompute()
    assert own_clinic.code("ICD10CM:J45.909").description == "Unspecified asthma, uncomplicated"


def test_a_refusal_gives_rounded_figures_and_no_small_count():
    with pytest.raises(RefusedError) as refusal:
        check_totals(Totals(3, 101, 101, {}), Totals(203, 1002, 1002, {}), 0.25, 11)
    assert re.findall(r"from (.*?)\.", str(refusal.value)) == ["about 205 to fewer than 11", "about 1,005 to about 105"]
