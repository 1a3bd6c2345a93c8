import shutil

import pytest

from psev import Workspace
from tests.evaluation.town import PAPERS, built_town, edges


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """Evaluated, and shared by the tests that only read."""
    workspace = built_town(tmp_path_factory.mktemp("town"), edges())
    workspace.evaluate(only=PAPERS)
    return workspace


@pytest.fixture
def own_town(town, tmp_path):
    """Not yet evaluated."""
    return Workspace(shutil.copytree(town.path, tmp_path / "town", ignore=shutil.ignore_patterns("evaluation.json")))
