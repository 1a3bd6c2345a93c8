"""Time and memory to load and map simulated events, against DuckDB's copy of the same CSV to Parquet."""

import argparse
import multiprocessing
import shutil
import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import duckdb

from benchmarks.common import peak_gib, timed
from psev import Workspace
from psev.app.example import write_simulated
from psev.core.settings import Environment, GraphSettings
from psev.loaders.graph import read_graph
from psev.loaders.tables import Reader, connect

_SETTINGS = '[[ehr]]\npath = "events.csv"\n\n[mapping]\nfiles = ["codes.sssom.tsv"]\n'
_ROUNDS = 3
_TRIAL_PATIENTS = 20_000


def simulate(folder: Path, rows: int) -> int:
    """Write a workspace with at least so many rows, and give their number."""
    with connect(folder) as db:
        graph = read_graph(Reader(db, folder), GraphSettings(), Environment().sources)

    def written(patients: int) -> int:
        write_simulated(graph, folder, patients=patients, entry_points=3000, seed=0, format="csv")
        with (folder / "events.csv").open("rb") as file:
            return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 24), b"")) - 1

    (folder / "psev.toml").write_text(_SETTINGS, encoding="utf-8")
    patients = _TRIAL_PATIENTS
    made = written(patients)
    while not rows <= made <= 1.1 * rows + 1000:
        patients = int(1.01 * patients * rows / made) + 1
        made = written(patients)
    return made


def copy(folder: Path) -> tuple[float, float]:
    with duckdb.connect() as db:
        db.execute("SET enable_progress_bar = false")
        seconds, _ = timed(lambda: db.read_csv(str(folder / "events.csv")).write_parquet(str(folder / "copy.parquet")))
    return seconds, peak_gib()


def load(folder: Path) -> tuple[float, float]:
    seconds, _ = timed(Workspace(folder).load)
    return seconds, peak_gib()


def in_child(work: Callable, *arguments: object):
    """A process of its own, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=50_000_000)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = in_child(simulate, folder, parser.parse_args().rows)
        print(f"{rows:,} rows, {(folder / 'events.csv').stat().st_size / 2**30:.2f} GiB of CSV")
        ratios = []
        for _ in range(_ROUNDS):
            copying, _ = in_child(copy, folder)
            loading, peak = in_child(load, folder)
            ratios.append(loading / copying)
            print(f"DuckDB's copy {copying:.1f} s; psev {loading:.1f} s within {peak:.2f} GiB; ratio {ratios[-1]:.2f}")
            shutil.rmtree(folder / ".psev")
        print(f"Median ratio: {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
