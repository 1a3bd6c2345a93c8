"""Writes a run's basis to disk a block at a time, solving only the walks that the last run does not have."""

import threading
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from psev.app.models.inputs import BuildInputs
from psev.app.models.psev.resources import rows_per_block
from psev.app.models.psev.stored import FOLDER, Psevs
from psev.app.operations.freshness import code_hash, digest
from psev.app.storage import files
from psev.core.arrays import Floats, Ints
from psev.engine.threads import spans
from psev.engine.walk.adjacency import Adjacency
from psev.engine.walk.solver import Solver

_preparing = threading.Lock()


class Basis:
    """A walk depends on the graph alone, so one that is taken over is the same, bit for bit, as a new one."""

    def __init__(self, inputs: BuildInputs, entry_nodes: Ints, restart: float) -> None:
        self._inputs, self._entry_nodes, self._restart = inputs, entry_nodes, restart
        graph, earlier = inputs.run.graph, inputs.earlier
        self.graph = digest(code_hash(), graph.adjacency.starts, graph.adjacency.neighbours, graph.type_numbers)
        self._known: Psevs | None = None
        self._same_file: Path | None = None
        self.new_rows = np.arange(len(entry_nodes))
        if earlier and earlier.manifest[FOLDER]["graph"] == self.graph:
            self._known = earlier.psevs
            self.new_rows = np.flatnonzero(~np.isin(entry_nodes, self._known.nodes))
            if np.array_equal(entry_nodes, self._known.nodes):
                self._same_file = earlier.folder / FOLDER / "basis.npy"

    @property
    def bytes_spared(self) -> int:
        return self._same_file.stat().st_size if self._same_file else 0

    def write(self, path: Path) -> tuple[Floats, Floats]:
        """Returns the mapped file, and the sums of its rows."""
        inputs, known, entry_nodes = self._inputs, self._known, self._entry_nodes
        if known and self._same_file:
            files.link(self._same_file, path)
            return known.basis, known.basis_sums

        nodes = len(inputs.graph.nodes)
        basis, sums = files.new_array(path, (len(entry_nodes), nodes)), np.zeros(len(entry_nodes))
        for row, node in enumerate(entry_nodes.tolist()):
            if known and (old := known.row_of.get(node)) is not None:
                basis[row], sums[row] = known.basis[old], known.basis_sums[old]

        blocks = [self.new_rows[span] for span in spans(len(self.new_rows), rows_per_block(nodes))]
        work = partial(_solve, inputs.run.folder / "graph", self._restart)
        try:
            with inputs.progress.stage("Walking from each entry point", len(self.new_rows)) as advance:
                solved = inputs.machines.map(work, [entry_nodes[rows] for rows in blocks], inputs.threads)
                for rows, block in zip(blocks, solved, strict=True):
                    basis[rows], sums[rows] = block, [walk.sum(dtype=np.float64) for walk in block]
                    advance(len(rows))
        finally:
            _solver_of.cache_clear()
        return basis, sums


def _solve(graph: Path, restart: float, sources: Ints) -> Floats:
    with _preparing:
        solver = _solver_of(graph, restart)
    return solver.block(sources)


@lru_cache(maxsize=1)
def _solver_of(graph: Path, restart: float) -> Solver:
    """Each worker reads the graph once, from the draft."""
    _, node_type = np.unique(files.read_node_columns(graph / "nodes.parquet")[2], return_inverse=True)
    return Solver(Adjacency(np.load(graph / "starts.npy"), np.load(graph / "neighbours.npy")), node_type, restart)
