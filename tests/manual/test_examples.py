"""Every fenced block of the README and the manual runs. Those of the Neo4j page run in tests/neo4j/test_manual.py."""

import gzip
import os
import shutil
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from psev.loaders.downloads.registry import read_registry
from psev.loaders.graph.hetionet import HETIONET_FILES
from psev.loaders.gwas import CATALOG_2015, CURRENT_CATALOG
from tests.interfaces.commands import psev
from tests.manual.extract import write_omop
from tests.manual.pages import PAGES, ROOT, Block, blocks_of
from tests.manual.runner import terminal
from tests.neo4j.server import free_port

WITH_THEIR_OWN_TESTS = {
    "README.md",
    "docs/measurements.md",
    "docs/neo4j.md",
    "docs/operations.md",
    "docs/reference/models.md",
    "docs/your-data.md",
}


@pytest.fixture(scope="module")
def built_example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    assert psev("demo", "--no-serve", "--workspace", folder).returncode == 0
    return folder


@pytest.fixture
def example(built_example, tmp_path):
    return shutil.copytree(built_example, tmp_path / "psev-demo-example")


def parted(page, heading):
    """The blocks under a heading, and the others."""
    blocks = blocks_of(page)
    parts = [[block for block in blocks if (block.heading == heading) is wanted] for wanted in (True, False)]
    assert all(parts)
    return parts


def test_the_readme(tmp_path):
    with terminal(tmp_path, tmp_path) as reader:
        reader.follow(blocks_of("README.md"))


@pytest.mark.parametrize("page", [page for page in PAGES if page not in WITH_THEIR_OWN_TESTS and blocks_of(page)])
def test_a_page_on_the_example(page, example, tmp_path):
    with terminal(example, tmp_path) as reader:
        reader.follow(blocks_of(page))


def test_operations_with_a_cluster_on_loopback(example, tmp_path):
    port = free_port()
    stand_ins = {"tcp://head:8786": f"tcp://127.0.0.1:{port}", "head --port 8786": f"127.0.0.1 --port {port}"}
    with terminal(example, tmp_path, stand_ins=stand_ins) as reader:
        reader.follow(blocks_of("docs/operations.md"))


def test_the_models(example, nhds_demo, tmp_path):
    (tmp_path / "psev-demo-nhds").symlink_to(nhds_demo.path)
    with terminal(example, tmp_path) as reader:
        reader.follow(blocks_of("docs/reference/models.md"))


def test_the_measurements_on_nhds(nhds_demo, tmp_path):
    _, others = parted("docs/measurements.md", "The BMI study, on NHANES")
    with terminal(shutil.copytree(nhds_demo.path, tmp_path / "nhds", copy_function=os.link), tmp_path) as reader:
        reader.follow(others)


def test_the_measurements_on_nhanes(sources, tmp_path, monkeypatch):
    monkeypatch.setenv("PSEV_SOURCES", str(sources))
    study, _ = parted("docs/measurements.md", "The BMI study, on NHANES")
    with terminal(tmp_path, tmp_path) as reader:
        reader.follow(study)


def test_installing_from_a_folder_of_wheels(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_COMPILE", "no")
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "dist", "psev-*", "tests")
    clone = shutil.copytree(ROOT, tmp_path / "clone", symlinks=True, ignore=unwanted)
    install, _ = parted("docs/your-data.md", "Install")
    with terminal(
        clone, tmp_path, stand_ins={"--python 3.11": f"--python {sys.executable}"}, in_process=False
    ) as reader:
        reader.follow(install)
        assert shutil.which("psev") == str(clone / "psev-env/bin/psev")


@pytest.fixture
def mirror(sources, tmp_path, monkeypatch):
    """Serves Hetionet's nodes and a Catalog. The other files are in place beforehand, as most have no original here."""
    nodes, edges, *_ = HETIONET_FILES
    registry, folder = read_registry(), tmp_path / "dist/sources"
    for name in registry.keys() - {nodes, CURRENT_CATALOG, CATALOG_2015}:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name != edges:
            (folder / name).symlink_to(sources / name)
    # Only the edges of diseases, which keeps the builds short.
    with gzip.open(sources / edges) as whole:
        kept = b"".join(line for line in whole if line.startswith((b"source", b"Disease")))
    (folder / edges).write_bytes(gzip.compress(kept, 1))

    served = {name: tmp_path / "mirror" / registry[name].url.partition("://")[2] for name in (nodes, CURRENT_CATALOG)}
    for path in served.values():
        path.parent.mkdir(parents=True)
    served[nodes].symlink_to(sources / nodes)
    with zipfile.ZipFile(served[CURRENT_CATALOG], "w") as archive:
        archive.writestr("associations.tsv", gzip.decompress((sources / CATALOG_2015).read_bytes()))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setenv("PSEV_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield
        server.shutdown()


def test_the_walk_from_an_omop_extract(mirror, built_example, tmp_path):
    write_omop(built_example / "events.csv", tmp_path / "extract")
    _, walk = parted("docs/your-data.md", "Install")
    with terminal(tmp_path, tmp_path) as reader:
        reader.follow(walk)
    assert "LOCAL:HTN" not in psev("coverage", cwd=tmp_path / "study").stdout
    assert "E11* and age ≥ 60" in (tmp_path / "study/older-diabetes.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("console", "psev --help\n"),
        ("sh", "psev rank --no-such-option\n"),
        ("sh", "false | true\n"),
        ("sh", "docker compose run --rm no-such-service\n"),
        ("sh", "uv run python -m benchmarks.common\n"),
        ("text", "Words that no command printed\n"),
    ],
)
def test_a_block_that_is_wrong_or_cannot_be_run_fails(language, text, tmp_path):
    with terminal(tmp_path, tmp_path) as reader, pytest.raises(AssertionError):
        reader.follow([Block("", language, text)])
