"""The paper's 3,233 basis vectors on Hetionet with its extra edges, against igraph and SciPy.

Every method gets every core: the peers run one process on each, on a sample, and are scaled up.
"""

import multiprocessing
import statistics
import time
from collections.abc import Callable
from functools import partial

import igraph
import numpy as np
from scipy.sparse import csr_array, diags_array
from threadpoolctl import threadpool_limits

from benchmarks.common import hetionet_with_extra_edges, peak_gib, timed
from psev.core.arrays import Floats, Ints
from psev.engine.threads import usable_cores
from psev.engine.walk.adjacency import adjacency_of
from psev.engine.walk.solver import solve_basis

VECTORS = 3233
RESTART = 0.1
IGRAPH_SAMPLE = 32
SCIPY_BLOCKS = (16, 32, 64)
ROUNDS = 3


def power_iteration(damped: csr_array, sources: Ints, steps: int, x: Floats | None = None) -> Floats:
    """(nodes, sources) in float64, from the restart itself unless `x` is given."""
    columns = np.arange(len(sources))
    if x is None:
        x = np.zeros((damped.shape[0], len(sources)))
        x[sources, columns] = 1
    for _ in range(steps):
        x = damped @ x
        x[sources, columns] += RESTART
    return x


def on_every_core(work: Callable[[Ints], object], sources: Ints) -> float:
    """Seconds per vector, with the sources shared among one process per core."""

    def alone(share: Ints) -> None:
        with threadpool_limits(1):
            work(share)

    shares = np.array_split(sources, usable_cores())
    processes = [multiprocessing.get_context("fork").Process(target=alone, args=(share,)) for share in shares]
    started = time.perf_counter()
    for process in processes:
        process.start()
    for process in processes:
        process.join()
        assert process.exitcode == 0
    return (time.perf_counter() - started) / len(sources)


def main() -> None:
    graph = hetionet_with_extra_edges()
    adjacency, _ = adjacency_of(graph)
    size, cores = len(graph.nodes), usable_cores()
    names, node_type = np.unique([node.type for node in graph.nodes], return_inverse=True)
    can_enter = np.isin(names, ["Compound", "Disease", "Gene", "SideEffect", "Symptom"])[node_type]
    sources = np.random.default_rng(2019).choice(np.flatnonzero(can_enter & (adjacency.degree > 0)), VECTORS, False)
    print(f"{size:,} nodes, {len(graph.source):,} edges, {VECTORS:,} vectors, {cores} cores")

    solve = partial(solve_basis, adjacency, node_type, sources, RESTART, threads=cores)
    sample = solve()[:IGRAPH_SAMPLE].copy()  # This also loads the compiled kernels.
    print(f"Peak memory of the process so far: {peak_gib():.2f} GiB")

    peer = igraph.Graph(size, np.column_stack([graph.source, graph.target])).simplify()

    def prpack(share: Ints) -> Floats:
        return np.array([peer.personalized_pagerank(damping=1 - RESTART, reset_vertices=int(s)) for s in share])

    with threadpool_limits(1):
        exact = prpack(sources[:IGRAPH_SAMPLE])
    error = np.abs(sample - exact).sum(axis=1).max()

    matrix = csr_array((np.ones(len(adjacency.neighbours)), adjacency.neighbours, adjacency.starts.astype(np.int32)))
    matrix.resize((size, size))
    damped = (matrix @ diags_array((1 - RESTART) / np.maximum(adjacency.degree, 1))).tocsr().sorted_indices()
    steps, x = 0, power_iteration(damped, sources[:IGRAPH_SAMPLE], 0)
    while np.abs(x.T - exact).sum(axis=1).max() > error:
        steps, x = steps + 1, power_iteration(damped, sources[:IGRAPH_SAMPLE], 1, x)
    print(f"Worst L1 error against igraph on {IGRAPH_SAMPLE} vectors: {error:.1e}; SciPy needs {steps} steps for it")

    def scipy_with(block: int) -> float:
        return on_every_core(partial(power_iteration, damped, steps=steps), sources[: block * cores])

    block = min(SCIPY_BLOCKS, key=scipy_with)
    methods: dict[str, Callable[[], float]] = {
        "psev, all vectors": lambda: timed(solve)[0],
        f"igraph PRPACK, from {IGRAPH_SAMPLE}": lambda: VECTORS * on_every_core(prpack, sources[:IGRAPH_SAMPLE]),
        f"SciPy in blocks of {block}, from {block * cores}": lambda: VECTORS * scipy_with(block),
    }
    rounds = [[method() for method in methods.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, seconds in zip(methods, medians, strict=True):
        print(f"{name:<36}{seconds:8.1f} s {seconds / medians[0]:6.0f}x   (median of {ROUNDS})")


if __name__ == "__main__":
    main()
