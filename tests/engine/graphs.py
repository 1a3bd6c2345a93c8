import numpy as np
from hypothesis import strategies as st

from psev.core.graph import Graph, Node, Relation
from psev.engine.walk.adjacency import adjacency_of


def arrays_of(size, edges):
    """Edges are (source, target) or (source, target, type number). Node positions are kept."""
    nodes = [Node(f"N:{number:08}", "", "Gene") for number in range(size)]
    columns = np.array([(*edge, 0)[:3] for edge in edges], np.int32).reshape(-1, 3).T
    graph = Graph.of(nodes, [Relation(f"T{number}", ()) for number in range(3)], *columns)
    return graph, *adjacency_of(graph)


@st.composite
def graphs(draw, most=30):
    """With loops, parallel edges, several components and nodes with no edges."""
    size = draw(st.integers(1, most))
    node = st.integers(0, size - 1)
    count = draw(st.integers(0, 3 * size))
    return size, draw(st.lists(st.tuples(node, node, st.integers(0, 2)), min_size=count, max_size=count))
