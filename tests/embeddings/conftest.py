import pytest

from psev import Workspace
from tests.embeddings.planted import write_planted


@pytest.fixture(scope="session")
def planted(sources, tmp_path_factory):
    workspace = Workspace(write_planted(tmp_path_factory.mktemp("planted"), sources=sources))
    workspace.build()
    return workspace
