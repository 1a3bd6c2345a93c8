import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks.common import without_gwas
from psev import Workspace
from tests.clinic import write_clinic

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# No address, so that a demo that lacks a file fails instead of downloading it.
os.environ["PSEV_MIRROR"] = "none"

PUBLIC_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `-n`, one worker takes all that need NHDS or Neo4j, so that each is set up once."""
    for item in items:
        is_costly = "nhds_demo" in item.fixturenames or item.path.parent.name == "neo4j"
        item.add_marker(pytest.mark.xdist_group("costly" if is_costly else item.path.parent.name))


@pytest.fixture(scope="session")
def sources():
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public data are not in ../shared/data")
    return PUBLIC_DATA


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    """No key or folder of the developer's reaches a test."""
    for name in ("PSEV_READER_KEY", "PSEV_ANALYST_KEY", "PSEV_NEO4J_URI", "PSEV_NEO4J_PASSWORD"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PSEV_SOURCES", str(tmp_path / "no-sources"))


def built(folder, **settings):
    workspace = Workspace(write_clinic(folder, **settings))
    workspace.build()
    return workspace


@pytest.fixture(scope="session")
def clinic(tmp_path_factory):
    """Shared by the tests that only read."""
    return built(tmp_path_factory.mktemp("clinic"))


@pytest.fixture
def own_clinic(tmp_path):
    return built(tmp_path / "clinic")


@pytest.fixture(scope="session")
def nhds_demo(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nhds")
    command = [sys.executable, "-m", "psev", "demo", "nhds", "--no-serve", "--workspace", folder]
    subprocess.run(command, env=os.environ | {"PSEV_SOURCES": str(sources)}, check=True, capture_output=True)
    return Workspace(folder)


@pytest.fixture(scope="session")
def nhds(nhds_demo, tmp_path_factory):
    """On Hetionet's own edges alone."""
    return without_gwas(nhds_demo, tmp_path_factory.mktemp("nhds-without-gwas"))
