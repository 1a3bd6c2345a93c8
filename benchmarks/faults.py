"""Kill recomputes at random moments, and fill the disk under them. The current run must always be a right one."""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import product
from pathlib import Path

from psev import Workspace
from psev.app.demo import write_demo
from psev.app.example import write_example
from psev.app.operations.freshness import digest

PSEV = (sys.executable, "-m", "psev")
PHASES = ("load", "build", "publish")
# The line of the log at which each phase starts.
_STARTS = {
    ("stage_started", "Reading the records"): "load",
    ("stage_started", "Reading the store"): "build",
    ("stage_started", "Reading nodes from Neo4j"): "build",
    ("stage_ended", "Checking the run"): "publish",
    ("stage_started", "Readying the queries"): "done",
}
COHORT = {"has": "ICD10CM:E11*"}


class Nights:
    """A small workspace whose extract and graph alternate between two versions, with a fresh build of each."""

    def __init__(self, folder: Path, neo4j: str | None = None, keep: int = 1, within: Path | None = None) -> None:
        self.fresh = [Workspace(folder / f"fresh-{version}") for version in (0, 1)]
        for version, fresh in enumerate(self.fresh):
            write_demo("example", fresh.path)
            write_example(fresh.path, patients=2000, seed=version)
            edges, settings = fresh.path / "edges.sif", fresh.path / "psev.toml"
            edges.write_text("".join(edges.read_text().splitlines(keepends=True)[: -1 - version]))
            settings.write_text(f'models = ["psev"]\n{settings.read_text()}\n[recompute]\nkeep = {keep}\n')
            fresh.build()
        self.right = [results_of(fresh) for fresh in self.fresh]
        self.workspace = Workspace((within or folder) / "nightly")
        shutil.copytree(self.fresh[0].path, self.workspace.path, ignore=shutil.ignore_patterns(".psev"))
        if neo4j:
            with (self.workspace.path / "psev.toml").open("a") as file:
                file.write(f'[neo4j]\nuri = "{neo4j}"\n')
        self.version = 0
        self.recover()

    def drop_next(self) -> None:
        self.version = 1 - self.version
        for name in ("events.csv", "edges.sif"):
            shutil.copyfile(self.fresh[self.version].path / name, self.workspace.path / name)

    def served(self) -> str:
        """Whether the current run is the `old` or the `new` one. It must be whole, and one of the two."""
        opened = Workspace(self.workspace.path)
        opened.layout.runs.open_whole(opened.run.id)
        opened.layout.snapshots.open_whole(opened.run.snapshot.id)
        return "new" if self.right.index(results_of(opened)) == self.version else "old"

    def recover(self) -> None:
        Workspace(self.workspace.path).recompute()
        assert self.served() == "new"
        assert not list(self.workspace.layout.folder.glob("*/.unfinished*"))

    @contextmanager
    def recomputing(self, **options) -> Iterator[tuple[subprocess.Popen, Iterator[str]]]:
        """The process, and its phases as they start."""
        command = [*PSEV, "recompute", "--workspace", str(self.workspace.path)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
            lines = map(json.loads, process.stderr)
            yield process, filter(None, (_STARTS.get((line["event"], line.get("stage"))) for line in lines))


def results_of(workspace: Workspace) -> str:
    run = workspace.run
    listed = workspace.entry_points(limit=1000).items, workspace.cohort(COHORT).items, run.coverage
    return digest(run.psevs.values, run.psevs.similarity, run.graph.adjacency.neighbours, listed)


def kill_at_random(nights: Nights, kills: int, check: Callable[[], None] = lambda: None) -> Counter[tuple[str, str]]:
    """How many kills in each phase left the old run current, and how many the new one."""
    nights.drop_next()
    with nights.recomputing() as (_, phases):
        starts = [time.perf_counter() for _ in phases]
    seconds = {phase: end - start for phase, start, end in zip(PHASES, starts[:-1], starts[1:], strict=True)}
    chance, outcomes = random.Random(0), Counter[tuple[str, str]]()
    while outcomes.total() < kills:
        phase = PHASES[outcomes.total() % len(PHASES)]
        nights.drop_next()
        with nights.recomputing() as (process, phases):
            assert phase in phases
            time.sleep(chance.uniform(0, seconds[phase]))
            process.kill()
        served = nights.served()
        # One that had already ended does not count.
        if nights.workspace.recompute_status().state == "interrupted":
            outcomes[phase, served] += 1
        nights.recover()
        check()
    return outcomes


def run_out_of_room(nights: Nights, phase: str, room: int, *, is_disk_small: bool = False) -> str:
    """With so many bytes free on a small disk, or else with no file allowed to be larger. Returns how it ended."""
    nights.drop_next()
    if phase == "build":
        nights.workspace.load()
    ballast = nights.workspace.path.with_name("ballast")
    limit = [] if is_disk_small else [sys.executable, "-c", _LIMITED, str(room)]
    if is_disk_small:
        ballast.write_bytes(bytes(max(shutil.disk_usage(ballast.parent).free - room, 0)))
    done = subprocess.run([*limit, *PSEV, "recompute"], cwd=nights.workspace.path, capture_output=True, text=True)
    ballast.unlink(missing_ok=True)
    last = json.loads(done.stderr.splitlines()[-1])
    assert (done.returncode, nights.served()) in ((0, "new"), (5, "old"), (5, "new")), last
    nights.recover()
    return last.get("cause", "built")


_LIMITED = """import os, resource, sys
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
os.execv(sys.argv[2], sys.argv[2:])"""


@contextmanager
def _own_neo4j(folder: Path) -> Iterator[tuple[str, Callable[[], list]]]:
    from tests.neo4j.server import PASSWORD, Server

    os.environ["PSEV_NEO4J_PASSWORD"] = PASSWORD
    folder.mkdir()
    with Server(folder) as server, server.start().driver() as driver:
        query = "MATCH (result:PsevResult) RETURN DISTINCT result.run"
        yield server.uri, lambda: [run for (run,) in driver.execute_query(query).records]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--neo4j", action="store_true", help="keep the graph in a Neo4j that this starts")
    parser.add_argument("--small-disk", type=Path, help="a file system of under 256 MB to fill, such as a tmpfs")
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > 256e6:
        parser.error("that disk is not small")
    with (
        tempfile.TemporaryDirectory() as name,
        tempfile.TemporaryDirectory(dir=options.small_disk) as within,
        _own_neo4j(Path(name, "neo4j")) if options.neo4j else nullcontext((None, None)) as (uri, published),
    ):
        nights = Nights(Path(name), uri, within=Path(within))

        def check_neo4j() -> None:
            assert not uri or published() == [nights.workspace.layout.current_run()]

        for (phase, served), count in sorted(kill_at_random(nights, options.kills, check_neo4j).items()):
            print(f"Killed in {phase}: {count} times the {served} run was current, whole and right")
        for phase, room in product(("load", "build"), (0, 30_000, 100_000, 250_000, 500_000, 1_000_000, 2_000_000)):
            ending = run_out_of_room(nights, phase, room, is_disk_small=bool(options.small_disk))
            print(f"With {room:,} bytes of room for the {phase}: {ending}")
        print("After each fault, the next recompute gave the results of a fresh build.")


if __name__ == "__main__":
    main()
