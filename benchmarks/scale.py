"""Time and memory at the paper's size, with ten times the patients and the graph, and with 1% new patients."""

import argparse
import os
import re
import shutil
import tempfile
import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.common import hetionet_with_extra_edges, peak_gib, timed
from benchmarks.loading import in_child
from psev import Workspace
from psev.app.example import write_simulated
from psev.app.operations.freshness import digest
from psev.core.graph import Graph
from psev.core.progress import Progress
from psev.loaders.tables import connect

PATIENTS, ENTRY_POINTS = 300_000, 3233
_ONLY_PSEVS = 'models = ["psev"]'
_LOAD = {"Reading the records", "Reading the graph", "Mapping codes", "Storing the records", "Storing the graph"}
_PSEVS = {
    *("Finding entry points", "Counting shared entry points", "Walking from each entry point"),
    *("Mixing the PSEVs", "Comparing the PSEVs", "Writing the PSEVs"),
}


class Measured(NamedTuple):
    seconds: float
    stages: dict[str, float]
    own_gib: float
    with_mapped_gib: float
    entry_points: int
    vectors: str

    def of(self, stages: set[str]) -> float:
        return sum(seconds for stage, seconds in self.stages.items() if stage in stages)


def write_graph(graph: Graph, folder: Path, copies: int) -> None:
    """Each edge joins the copies of its ends in a random order, which keeps every degree and makes one graph."""
    ids = pa.array([node.id + (f"x{copy}" if copy else "") for copy in range(copies) for node in graph.nodes])
    names, types = ([node[field] for node in graph.nodes] * copies for field in (1, 2))
    pq.write_table(pa.table({"id": ids, "name": names, "kind": types}), folder / "nodes.parquet")
    shift = np.random.default_rng(0).integers(copies, size=len(graph.source))
    kinds = pa.array([relation.type for relation in graph.relations]).take(graph.relation)
    schema = pa.schema(dict.fromkeys(("source", "metaedge", "target"), pa.string()))
    with pq.ParquetWriter(folder / "edges.parquet", schema) as writer:
        for copy in range(copies):
            source = ids.take(graph.source + copy * len(graph.nodes))
            target = ids.take(graph.target + (copy + shift) % copies * len(graph.nodes))
            writer.write_table(pa.table([source, kinds, target], schema=schema))


def write_old_and_new(graph: Graph, folder: Path, patients: int, entry_points: int, seed: int) -> None:
    """`events` has 1% more patients, and is also split into `old` and `new`."""
    write_simulated(graph, folder, patients=patients * 101 // 100, entry_points=entry_points, seed=seed)
    with connect(folder) as db:
        events = db.read_parquet(str(folder / "events.parquet"))
        [(last,)] = db.sql(f"SELECT DISTINCT person FROM events ORDER BY 1 LIMIT 1 OFFSET {patients - 1}").fetchall()
        events.filter(f"person <= {last}").write_parquet(str(folder / "old.parquet"))
        events.filter(f"person > {last}").write_parquet(str(folder / "new.parquet"))


def settings_for(extracts: list[str], first_line: str = _ONLY_PSEVS) -> str:
    tables = '[graph]\nnodes = "nodes.parquet"\nedges = "edges.parquet"\n[mapping]\nfiles = "codes.sssom.tsv"\n'
    return f"{first_line}\n{tables}" + "".join(f'[[ehr]]\npath = "{name}.parquet"\n' for name in extracts)


def write_inputs(folder: Path, patients: int, entry_points: int, times: int) -> None:
    graph = hetionet_with_extra_edges()
    write_simulated(graph, folder / "many", patients=times * patients, entry_points=entry_points, seed=0)
    write_old_and_new(graph, folder / "paper", patients, entry_points, seed=0)
    shutil.copytree(folder / "paper", folder / "large")
    for name, copies in {"paper": 1, "many": 1, "large": times}.items():
        write_graph(graph, folder / name, copies)


def measure(folder: Path, extracts: list[str], models: str = _ONLY_PSEVS, force: bool = False) -> Measured:
    """One whole recompute, in a process that has done nothing else."""
    (folder / "psev.toml").write_text(settings_for(extracts, models))
    own, ended = [0], threading.Event()

    def watch_memory() -> None:
        while not ended.wait(0.02):
            own.append(int(re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())[1]))

    threading.Thread(target=watch_memory, daemon=True).start()
    workspace, progress = Workspace(folder), Progress()
    seconds, _ = timed(lambda: workspace.recompute(progress=progress, force=force))
    ended.set()
    memory, psevs = (max(own) / 2**20, peak_gib()), workspace.run.psevs
    return Measured(seconds, progress.seconds, *memory, len(psevs.nodes), digest(psevs.values[::50]))


def measure_all(folder: Path, times: int) -> dict[str, Measured]:
    paper, measured = folder / "paper", {}
    in_child(measure, paper, ["new"])  # Compiles the kernels.
    shutil.rmtree(paper / ".psev")
    measured["paper"] = in_child(measure, paper, ["old"])
    shutil.copytree(paper / ".psev", folder / "saved", copy_function=os.link)
    measured["+1% file"] = in_child(measure, paper, ["old", "new"])
    shutil.rmtree(paper / ".psev")
    (folder / "saved").rename(paper / ".psev")
    measured["+1% whole"] = in_child(measure, paper, ["events"])
    measured["all models"] = in_child(measure, paper, ["events"], "", True)
    shutil.rmtree(paper)
    measured[f"{times}x people"] = in_child(measure, folder / "many", ["events"])
    shutil.rmtree(folder / "many")
    measured[f"{times}x graph"] = in_child(measure, folder / "large", ["old"])
    return measured


def report(measured: dict[str, Measured]) -> None:
    def row(name: str, cells: list, form: str = ".1f") -> None:
        print(f"{name:<36}" + "".join(f"{'' if cell is None else format(cell, form):>12}" for cell in cells))

    runs, paper, full = list(measured.values()), measured["paper"], measured["all models"]
    row("Seconds", list(measured), "")
    for stage in dict.fromkeys(stage for each in runs for stage in each.stages):
        row(stage, [each.stages.get(stage) for each in runs])
    row("Imports, syncing and the rest", [each.seconds - sum(each.stages.values()) for each in runs])
    row("Whole", [each.seconds for each in runs])
    row("Times the paper's size", [each.seconds / paper.seconds for each in runs], ".2f")
    row("Peak GiB apart from mapped files", [each.own_gib for each in runs])
    row("Peak GiB with them", [each.with_mapped_gib for each in runs])
    row("Entry points", [each.entry_points for each in runs], ",")

    again = [measured["+1% file"], measured["+1% whole"]]
    print()
    row("With 1% new patients", ["as a file", "whole"], "")
    row("Vectors equal a fresh build's", [str(each.vectors == full.vectors) for each in again], "")
    readings = {
        "Recompute / load and build": lambda each: each.seconds / paper.seconds,
        "Recompute / the same, all models": lambda each: each.seconds / full.seconds,
        "Its build / build": lambda each: (each.seconds - each.of(_LOAD)) / (paper.seconds - paper.of(_LOAD)),
        "Its PSEV stages / load and build": lambda each: each.of(_PSEVS) / paper.seconds,
        "Its PSEV stages / PSEV stages": lambda each: each.of(_PSEVS) / paper.of(_PSEVS),
    }
    for reading, ratio in readings.items():
        row(reading, list(map(ratio, again)), ".2f")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=PATIENTS)
    parser.add_argument("--entry-points", type=int, default=ENTRY_POINTS)
    parser.add_argument("--times", type=int, default=10, help="ten needs 15 GB in the temporary folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        in_child(write_inputs, Path(name), options.patients, options.entry_points, options.times)
        report(measure_all(Path(name), options.times))


if __name__ == "__main__":
    main()
