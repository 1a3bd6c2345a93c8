"""What every graph store must do."""

import numpy as np
import pytest

from psev.app.storage.file_store import FileStore
from psev.core.errors import NotBuiltError
from psev.core.graph import Graph, Node
from psev.core.progress import Progress
from psev.core.store import Highlights, Knowledge
from tests.neo4j.knowledge import plain, random_knowledge


@pytest.fixture(params=["files", "neo4j"])
def store(request, tmp_path):
    return FileStore(tmp_path / "store") if request.param == "files" else request.getfixturevalue("neo4j").store()


def test_an_empty_store_says_so(store):
    assert store.revision() is None
    with pytest.raises(NotBuiltError, match="psev load"):
        store.read(Progress())


def test_each_write_is_read_back_whole_and_in_canonical_order(store):
    revisions = set()
    for seed in range(8):
        store.write(random_knowledge(seed), Progress())
        assert plain(store.read(Progress())) == plain(random_knowledge(seed))
        revisions.add(store.revision())
    assert len(revisions) == 8


def test_writing_twice_is_writing_once(store):
    for _ in range(2):
        store.write(random_knowledge(0), Progress())
    assert plain(store.read(Progress())) == plain(random_knowledge(0))


def test_a_graph_may_have_no_edges(store):
    bare = Knowledge(Graph.of([Node("DOID:1", "a", "Disease")], [], *np.zeros((3, 0), np.int32)), {})
    for knowledge in (random_knowledge(0), bare):
        store.write(knowledge, Progress())
    assert plain(store.read(Progress())) == plain(bare)


def test_published_results_are_never_read_as_knowledge(store):
    knowledge = random_knowledge(0)
    store.write(knowledge, Progress())
    first, *others = knowledge.graph.nodes
    store.publish("run", [Highlights("TOP", first, [(node, {"rank": 1, "score": 0.5}) for node in others])], Progress())
    assert plain(store.read(Progress())) == plain(knowledge)
