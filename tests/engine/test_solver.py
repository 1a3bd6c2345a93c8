import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psev.core.errors import ConvergenceError
from psev.engine.psev.mixing import mix
from psev.engine.walk import solver
from psev.engine.walk.solver import solve_basis
from tests.engine.graphs import arrays_of, graphs
from tests.oracles import dense_psev, transition_matrix


def basis_of(size, edges, sources, beta=0.1, types=3, **options):
    return solve_basis(arrays_of(size, edges)[1], np.arange(size) % types, np.array(sources), beta, **options)


def psevs_of(size, edges, restarts):
    basis = basis_of(size, edges, range(size))
    return mix(np.array(restarts, float), basis, basis.sum(axis=1, dtype=float), threads=1).values


def test_all_weight_on_a_node_with_no_edges_stays_there():
    assert psevs_of(3, [(1, 2)], [[1, 0, 0]]).tolist() == [[1, 0, 0]]


def test_the_other_component_is_exactly_zero():
    (psev,) = psevs_of(5, [(0, 2), (2, 4), (1, 3)], [[0.5, 0, 0.5, 0, 0]])
    assert psev[[1, 3]].tolist() == [0, 0]
    assert psev.sum() == pytest.approx(1)


def test_two_nodes_and_one_edge():
    assert psevs_of(2, [(0, 1)], [[1, 0]])[0] == pytest.approx([1 / 1.9, 0.9 / 1.9], abs=1e-5)


@given(graphs(), st.integers(0, 99))
def test_every_psev_matches_a_dense_solve(graph, seed):
    size, edges = graph
    restarts = np.vstack([np.eye(size), np.random.default_rng(seed).dirichlet(np.full(size, 0.3), 3)])
    transition = transition_matrix(size, [edge[:2] for edge in edges])
    exact = np.array([dense_psev(transition, restart) for restart in restarts])
    assert np.abs(psevs_of(size, edges, restarts) - exact).sum(axis=1).max() < 1e-4


@pytest.mark.parametrize("beta", [0.1, 0.33])
@pytest.mark.parametrize("shape", ["chain", "two cliques", "bipartite"])
def test_the_stopping_rule_holds_where_walks_mix_slowly(shape, beta):
    size = 200
    edges = {
        "chain": [(node, node + 1) for node in range(size - 1)],
        "two cliques": [(a, b) for a in range(size) for b in range(a) if a // 100 == b // 100] + [(99, 100)],
        "bipartite": [(a, b) for a in range(10) for b in range(10, size)],
    }[shape]
    exact = beta * np.linalg.inv(np.eye(size) - (1 - beta) * transition_matrix(size, edges)).T
    assert np.abs(basis_of(size, edges, range(size), beta) - exact).sum(axis=1).max() < solver.TOLERANCE


def test_rounding_does_not_grow_with_a_hub():
    leaves = 300_000
    (walk,) = basis_of(leaves + 1, [(0, leaf) for leaf in range(1, leaves + 1)], [0], types=1)
    assert abs(walk[0] - 1 / 1.9) + np.abs(walk[1:] - 0.9 / 1.9 / leaves).sum() < 1e-4


def test_a_walk_depends_on_neither_its_companions_nor_the_threads():
    rng = np.random.default_rng(1)
    edges, sources = rng.integers(0, 400, (900, 2)).tolist(), rng.permutation(400)
    together = basis_of(400, edges, sources)
    assert np.array_equal(together, basis_of(400, edges, sources, threads=2))
    for row in (0, 170, 399):
        assert np.array_equal(together[row], basis_of(400, edges, [sources[row]])[0])


def test_failing_to_converge_is_an_error(monkeypatch):
    monkeypatch.setattr(solver, "MAX_SWEEPS", 3)
    with pytest.raises(ConvergenceError):
        basis_of(50, [(node, node + 1) for node in range(49)], [0])
