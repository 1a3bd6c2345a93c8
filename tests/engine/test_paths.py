import math

import igraph
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psev.engine.walk.paths import shortest_paths
from tests.engine.graphs import arrays_of, graphs


@settings(max_examples=300)
@given(graphs(), st.data(), st.booleans(), st.sets(st.integers(0, 2), max_size=1), st.sampled_from([0, 1, 2, 999]))
@pytest.mark.filterwarnings("ignore:Couldn't reach")
def test_paths_are_igraphs_with_the_likeliest_first(graph, data, direct, excluded, most):
    size, edges = graph
    source, target = data.draw(st.tuples(*[st.integers(0, size - 1)] * 2))
    built, adjacency, bundles = arrays_of(size, edges)
    types = [
        {int(built.relations[strand.relation].type[1]) for strand in bundle}
        for bundle in bundles.strands
        if edges and built.relations
    ]
    usable = np.array([bool(each - excluded) for each in types] or [True])
    found = shortest_paths(adjacency, bundles, usable, source, target, direct=direct, most=most)

    degree = igraph.Graph(size, [edge[:2] for edge in edges]).simplify().degree()
    kept = [(a, b) for a, b, type in edges if type not in excluded and (direct or {a, b} != {source, target})]
    expected = igraph.Graph(size, kept).simplify().get_all_shortest_paths(source, target)
    ranked = sorted((math.prod(degree[node] for node in path[:-1]), path) for path in expected)
    assert found.total == len(expected)
    assert found.nodes.tolist() == [path for _, path in ranked[:most]]
    assert found.probability.tolist() == pytest.approx([1 / odds for odds, _ in ranked[:most]])
    for path, along in zip(found.nodes.tolist(), found.bundles.tolist(), strict=True):
        for a, b, bundle in zip(path, path[1:], along, strict=False):
            assert types[bundle] == {type for *ends, type in edges if set(ends) == {a, b}}


def test_the_best_of_too_many_paths_to_list():
    # Thirty diamonds in a row. In each, the second way is through a node with one more edge.
    edges = [(3 * k + a, 3 * k + b) for k in range(30) for a, b in ((0, 1), (0, 2), (1, 3), (2, 3))]
    edges += [(3 * k + 2, 91 + k) for k in range(30)]
    _, adjacency, bundles = arrays_of(121, edges)
    found = shortest_paths(adjacency, bundles, np.ones(2, bool), 0, 90, direct=True, most=1)
    assert found.total == 2**30
    assert found.nodes[0, 1::2].tolist() == [3 * k + 1 for k in range(30)]
