"""A real scheduler and worker processes, on loopback."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, nullcontext

import pytest

from psev import Workspace
from psev.app.demo import write_demo
from psev.app.models.psev import basis
from psev.core.errors import InputError, StoreError
from psev.core.progress import Progress
from psev.loaders.ehr import parts
from tests.operations.edits import append, contents, rewrite


class Dask:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        self.scheduler = self._start("scheduler", "--port", "0")
        while not (folder / "scheduler.json").exists() or not (folder / "scheduler.json").read_text().endswith("}"):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads((folder / "scheduler.json").read_text())["address"]
        self.workers = [self._start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]

    def _start(self, *arguments):
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", "scheduler.json"]
        log = self._stack.enter_context((self._folder / "dask.log").open("a"))
        process = self._stack.enter_context(subprocess.Popen(command, cwd=self._folder, stderr=log))
        self._stack.callback(process.kill)
        return process


@pytest.fixture
def dask(tmp_path):
    with ExitStack() as stack:
        yield Dask(tmp_path, stack)


class Killing(Progress):
    """Kills a process once a stage has some of its work done, and more under way."""

    def __init__(self, process, stage, at_once=False):
        super().__init__()
        self._process, self._stage, self._at_once = process, stage, at_once

    def show(self, name, total):
        if name == self._stage and self._at_once:
            self._process.kill()
        return nullcontext(lambda amount: self._process.kill()) if name == self._stage else super().show(name, total)


def test_a_cluster_gives_what_one_machine_does_also_when_a_worker_is_killed(dask, tmp_path, monkeypatch):
    from distributed import Client

    monkeypatch.setattr(parts, "BYTES_PER_PART", 1_000_000)
    monkeypatch.setattr(basis, "rows_per_block", lambda nodes: 8)
    workspace = Workspace(tmp_path / "example")
    write_demo("example", workspace.path)
    shutil.copy(workspace.path / "events.csv", workspace.path / "again.csv")
    rewrite(
        workspace, "psev.toml", lambda text: f'models = ["psev", "embeddings"]\n{text}[[ehr]]\npath = "again.csv"\n'
    )
    workspace.build()
    alone = contents(workspace.run)
    assert len(workspace.run.records.parts) > 3

    append(workspace, "psev.toml", f'[cluster]\naddress = "{dask.address}"\nwait = 30\n')
    with Client(dask.address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        workspace.recompute(force=True)
        assert contents(workspace.run) == alone
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    # Two extracts, four passes over the parts, and the blocks of 121 walks.
    assert min(tasks.values()) > 0
    assert sum(tasks.values()) >= 2 + 4 * len(workspace.run.records.parts) + 16

    workspace.build(progress=Killing(dask.workers[0], "Walking from each entry point"))
    assert (dask.workers[0].wait(10), contents(workspace.run)) == (-9, alone)

    good = (workspace.path / "again.csv").read_text()
    (workspace.path / "again.csv").write_text("person,code\nSECRET,E11.9\n")
    with pytest.raises(InputError, match=r"again\.csv, row 2: the code's system is not stated"):
        workspace.recompute()
    (workspace.path / "again.csv").write_text(good)

    current = workspace.run.id
    rewrite(workspace, "psev.toml", lambda text: text.replace("wait = 30", "wait = 2"))
    with pytest.raises(StoreError, match="has no workers"):
        workspace.build(progress=Killing(dask.workers[1], "Indexing the records"))
    with pytest.raises(StoreError, match="was lost"):
        workspace.build(progress=Killing(dask.scheduler, "Indexing the records", at_once=True))
    with pytest.raises(StoreError, match="cannot be reached"):
        workspace.build()
    assert workspace.run.id == current
    assert "SECRET" not in (tmp_path / "dask.log").read_text()
