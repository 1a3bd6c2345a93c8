import pytest

from psev import Workspace
from tests.cohorts.diary import write_diary


def _built(folder, min_patients):
    workspace = Workspace(write_diary(folder, min_patients))
    workspace.build()
    return workspace


@pytest.fixture(scope="package")
def exact(tmp_path_factory):
    return _built(tmp_path_factory.mktemp("exact"), 1)


@pytest.fixture(scope="package")
def diary(tmp_path_factory):
    return _built(tmp_path_factory.mktemp("diary"), 11)
