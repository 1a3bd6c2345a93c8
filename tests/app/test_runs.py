import hashlib
import json
import os
import random

import pytest

from psev import Workspace
from psev.core.errors import BusyError, NotBuiltError, StoreError
from psev.core.progress import Progress
from psev.loaders.ehr import parts
from tests.clinic import write_clinic


def test_an_open_workspace_follows_a_build_and_the_old_run_stays(own_clinic):
    first = own_clinic.run
    before = {path: path.read_bytes() for path in first.folder.rglob("*.*")}
    other = Workspace(own_clinic.path)
    other.load()
    second = other.build().run
    assert own_clinic.rank("DOID:1").run == second != first.id
    assert [(run.id, run.current) for run in own_clinic.runs().items] == [(second, True), (first.id, False)]
    assert {path: path.read_bytes() for path in first.folder.rglob("*.*")} == before


def test_snapshots_last_while_a_run_pins_them(own_clinic):
    (pinned,) = own_clinic.layout.snapshots.ids()
    own_clinic.load(force=True), own_clinic.load(force=True)
    assert own_clinic.layout.snapshots.ids() == [pinned, own_clinic.layout.snapshots.current_id()]


def test_an_interrupted_build_changes_nothing(own_clinic):
    class Interrupted(Progress):
        def show(self, name, total):
            if name == "Writing the PSEVs":
                raise KeyboardInterrupt
            return super().show(name, total)

    before = sorted(own_clinic.layout.folder.rglob("*")), own_clinic.run.id
    with pytest.raises(KeyboardInterrupt):
        own_clinic.build(progress=Interrupted())
    assert (sorted(own_clinic.layout.folder.rglob("*")), own_clinic.run.id) == before


def test_row_order_and_partitions_change_no_result(own_clinic, monkeypatch):
    before = own_clinic.rank("DOID:2").items
    path = own_clinic.path / "events.csv"
    header, *rows = path.read_text().splitlines()
    path.write_text("\n".join([header, *random.Random(0).sample(rows, len(rows))]))
    monkeypatch.setattr(parts, "BYTES_PER_PART", 2000)
    assert "inputs have changed" in str(own_clinic.build())
    own_clinic.load()
    assert "inputs have changed" not in str(own_clinic.build())
    snapshots = own_clinic.layout.snapshots
    assert len(snapshots.open(snapshots.current_id()).manifest["parts"]) > 3
    assert own_clinic.rank("DOID:2").items == before


def test_the_manifest_says_how_a_run_was_made(clinic):
    manifest, edges = clinic.run.manifest, clinic.path / "edges.sif"
    assert (manifest["format"], manifest["settings"]["min_patients"]) == (1, 11)
    assert manifest["inputs"][str(edges)] == hashlib.sha256(edges.read_bytes()).hexdigest()
    assert {"psev", "numpy"} < set(manifest["packages"])
    assert {"Reading the records", "Walking from each entry point"} < set(manifest["seconds"])


def test_a_damaged_or_newer_run_is_named_as_such(own_clinic):
    folder = own_clinic.run.folder
    values = folder / "psev/values.npy"
    values.write_bytes(values.read_bytes()[:-8])
    with pytest.raises(StoreError, match=r"cut short.*psev build"):
        Workspace(own_clinic.path).rank("DOID:1")
    assert own_clinic.runs().items[0].problem.endswith("psev/values.npy is missing, cut short or damaged.")
    (folder / "manifest.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(StoreError, match=r"has format 2.*Upgrade"):
        Workspace(own_clinic.path).rank("DOID:1")
    assert "has format 2" in own_clinic.runs().items[0].problem


def test_one_change_at_a_time(own_clinic):
    with own_clinic.layout.changing(), pytest.raises(BusyError):
        Workspace(own_clinic.path).build()


def test_a_query_before_any_build_says_what_to_run(tmp_path):
    with pytest.raises(NotBuiltError, match="psev init"):
        Workspace(tmp_path).rank("asthma")
    with pytest.raises(NotBuiltError, match="psev build"):
        Workspace(write_clinic(tmp_path)).rank("asthma")


def test_a_load_is_skipped_only_while_nothing_has_changed(own_clinic):
    def is_skipped():
        return "nothing was read again" in str(own_clinic.load())

    assert is_skipped()
    events = own_clinic.path / "events.csv"
    before = events.stat()
    events.write_text(events.read_text().replace("B00", "C00"))
    os.utime(events, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [is_skipped(), is_skipped()] == [False, True]
    settings = own_clinic.path / "psev.toml"
    settings.write_text(settings.read_text().replace("= 11", "= 12"))
    assert not is_skipped()


def test_a_build_warns_of_few_entry_points_and_says_why_a_model_is_missing(own_clinic):
    settings = own_clinic.path / "psev.toml"
    settings.write_text('models = ["markers"]\n' + settings.read_text())
    assert "no z can pass" in str(own_clinic.build())
    assert set(own_clinic.overview().not_built) == {"embeddings", "dag2d", "candidates"}
    assert 'Add "candidates" to `models`' in own_clinic.overview().not_built["candidates"]
