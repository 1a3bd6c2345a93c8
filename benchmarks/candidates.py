"""The candidates' two experiments on NHDS, and what the model costs to build and to ask.

With `--extra-edges`, on the graph that is nearer Hetionet's full size.
"""

import json
import statistics
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.common import EXTRA_EDGES_FILE, timed
from psev import Workspace
from psev.app.demo import write_demo
from psev.core.limits import MAX_LIMIT as ALL
from psev.core.settings import SETTINGS_FILE, Environment
from psev.engine.evaluation.folds import Recovery
from psev.loaders.graph.hetionet import EDGES_FILE


def built(folder: Path, extra_edges: bool) -> Workspace:
    write_demo("nhds", folder)
    settings = 'models = ["candidates"]\n' + (folder / SETTINGS_FILE).read_text(encoding="utf-8")
    if extra_edges:
        edges = [str(Environment().sources / name) for name in (EDGES_FILE, EXTRA_EDGES_FILE)]
        settings += f"\n[graph]\nedges = {json.dumps(edges)}\n"
    (folder / SETTINGS_FILE).write_text(settings, encoding="utf-8")
    workspace = Workspace(folder)
    workspace.build()
    return workspace


def print_untuned_half(workspace: Workspace) -> None:
    """The graph ranker's settings were chosen on the other half of the diseases. It asks as any user could."""
    genes = {each.id: column for column, each in enumerate(workspace.nodes(type="Gene", limit=ALL).items)}
    diseases = [each.id for each in workspace.nodes(type="Disease", limit=ALL).items]
    truth, scores = np.zeros((len(diseases), len(genes)), bool), np.zeros((len(diseases), len(genes)))
    for row, id in enumerate(diseases):
        truth[row, [genes[edge.target] for edge in workspace.edges(id, type="DaG", limit=ALL).items]] = True
    recorded = np.isin(diseases, [each.id for each in workspace.entry_points(type="Disease", limit=ALL).items])
    rows = np.flatnonzero((np.random.default_rng(1).permutation(len(diseases)) % 2 == 1) & recorded & truth.any(axis=1))
    for row, known in product(rows, (False, True)):
        for each in workspace.candidates(diseases[row], ranker="graph", known=known, paths=0, limit=ALL).items:
            scores[row, genes[each.id]] = each.score
    print(f"\nEdges deleted, on the {len(rows)} diseases that were not used for tuning")
    for name, among in {"linked genes": truth.any(axis=0), "all genes": slice(None)}.items():
        recovery, own = Recovery(truth[rows][:, among]), scores[rows][:, among]
        print(f"{name}: {recovery.hits(own).fold:.2f}, wrong disease {recovery.wrong_hits(own).fold:.2f}")


def main(workspace: Workspace) -> None:
    print(f"Building the model: {workspace.run.manifest['seconds']['Learning to rank genes']:.1f} s")
    diseases = [each.id for each in workspace.entry_points(type="Disease").items]
    for paths in (0, 1):
        seconds = [timed(lambda id=id, paths=paths: workspace.candidates(id, paths=paths))[0] for id in diseases]
        print(f"50 genes with {paths} paths each, median: {1000 * statistics.median(seconds):.0f} ms")
    seconds, evaluation = timed(lambda: workspace.evaluate(only=["candidates"]))
    print(f"Both experiments: {seconds:.0f} s")
    for experiment in evaluation.items:
        print(f"\n{experiment.title}", *experiment.notes, sep="\n")
        for each in experiment.figures:
            figure = f"{each.value:6.2f} ({each.low:.1f} to {each.high:.1f}), n = {each.n}"
            print(f"{each.condition:<20}{each.measure:<20}{each.method:<54}{figure}")
    print_untuned_half(workspace)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(built(Path(scratch), "--extra-edges" in sys.argv))
