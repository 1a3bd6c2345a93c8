import csv
import gzip
import io
import zipfile

import pandas as pd
import pytest
from typer.testing import CliRunner

from psev.app.demo import write_demo
from psev.app.fetch import DATASETS, NHANES_FOLDER, downloads_of, fetch
from psev.cli import app
from psev.core.errors import InputError
from psev.core.settings import read_settings
from psev.loaders.downloads.registry import read_registry
from psev.loaders.ehr.folders import Folder
from psev.loaders.ehr.nhanes import recognises
from psev.loaders.gwas import CATALOG_2015, CURRENT_CATALOG

REGISTRY = read_registry()
NODES = "hetionet/hetionet-v1.0-nodes.tsv"
SYMBOLS = "vocab/genes/symbols-human.tsv.gz"
RANGES = "vocab/labs/LAB_DETAILS.csv.gz"


def serve(mirror, name, *replies):
    mirror.replies[REGISTRY[name].url.partition(":/")[2]] = list(replies)


def all_but(folder, *names):
    for name in REGISTRY.keys() - names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
    return folder


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.tsv", text)
    return content.getvalue()


def test_the_registry_has_the_published_addresses_and_checksums(sources):
    with (sources / "sources.tsv").open() as file:
        listed = {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
    conversions = {"as is": "none", "gzip": "gzip", "unzip, gzip": "unzip", "R data frame to CSV, gzip": "r"}
    for name in REGISTRY.keys() - {CURRENT_CATALOG}:
        ours, row = REGISTRY[name], listed[name]
        assert (ours.url, ours.sha256 or "") == (row["url"], row["sha256"])
        assert ours.conversion == conversions[row["conversion"]]
    assert all(each.licence and (each.sha256 or each.mark) for each in REGISTRY.values())


def test_the_registry_has_what_the_loaders_read_and_no_more(tmp_path):
    surveys = {name for name in REGISTRY if name.startswith(NHANES_FOLDER)}
    assert REGISTRY.keys() - surveys == {name for names in DATASETS.values() for name in names} - {NHANES_FOLDER}
    assert {each.name for each in downloads_of(["nhanes"])} == surveys
    for name in surveys:
        path = tmp_path / name / name.rpartition("/")[2]
        path.parent.mkdir(parents=True)
        path.touch()
        assert recognises(Folder(path.parent)), name


def test_files_are_converted_and_those_present_are_left_alone(mirror, sources, tmp_path):
    folder = all_but(tmp_path / "sources", NODES, SYMBOLS, RANGES, CURRENT_CATALOG)
    serve(mirror, NODES, (sources / NODES).read_bytes())
    serve(mirror, SYMBOLS, gzip.decompress((sources / SYMBOLS).read_bytes()))
    serve(mirror, RANGES, (sources / "originals/LAB_DETAILS.rda").read_bytes())
    serve(mirror, CURRENT_CATALOG, zipped(full="SNPS\tMAPPED_TRAIT_URI\n"))
    result = CliRunner().invoke(app, ["fetch", "--sources", str(folder)], catch_exceptions=False)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "4 fetched" in result.stderr
    assert all(each.licence in result.stderr for each in REGISTRY.values())

    assert (folder / NODES).read_bytes() == (sources / NODES).read_bytes()
    assert gzip.decompress((folder / SYMBOLS).read_bytes()) == gzip.decompress((sources / SYMBOLS).read_bytes())
    ours, theirs = (pd.read_csv(each / RANGES) for each in (folder, sources))
    assert ours.pop("units")[0] == theirs.pop("units")[0] == "x10E3/uL | x10E6/uL | x10E9/L | x10E12/L"
    pd.testing.assert_frame_equal(ours, theirs)
    assert gzip.decompress((folder / CURRENT_CATALOG).read_bytes()) == b"SNPS\tMAPPED_TRAIT_URI\n"
    assert (folder / CATALOG_2015).read_text() == "mine"
    assert files_in(folder) == REGISTRY.keys()
    assert (fetch(sources=folder).fetched, len(mirror.asked)) == ([], 4)


@pytest.mark.parametrize("failure", [503, "cut", b"damaged"])
def test_a_failure_that_may_pass_is_retried(mirror, sources, tmp_path, failure):
    serve(mirror, NODES, failure, failure, (sources / NODES).read_bytes())
    assert fetch("hetionet", sources=all_but(tmp_path, NODES)).fetched == [NODES]
    assert len(mirror.asked) == 3


@pytest.mark.parametrize(
    ("name", "reply", "reason", "attempts"),
    [
        (NODES, b"other bytes", "does not match its checksum", 3),
        (NODES, 404, "answered 404", 1),
        (CURRENT_CATALOG, "cut", "connection to .* broke", 3),
        (CURRENT_CATALOG, b"<html>Sign in</html>", "not a zip file", 3),
        (CURRENT_CATALOG, zipped(one="MAPPED_TRAIT_URI", two=""), "of one table", 3),
        ("vocab/hpo/hp.obo.gz", b"<html>Sign in</html>", "some other file", 3),
    ],
    ids=["checksum", "missing", "cut", "page for a zip", "two tables", "page for text"],
)
def test_a_failure_leaves_no_file_and_stops_no_other(mirror, sources, tmp_path, name, reply, reason, attempts):
    serve(mirror, name, reply)
    serve(mirror, CATALOG_2015, (sources / CATALOG_2015).read_bytes())
    folder = all_but(tmp_path / "sources", name, CATALOG_2015)
    with pytest.raises(InputError, match=f"{name}, from .*{reason}"):
        fetch(sources=folder)
    assert files_in(folder) == REGISTRY.keys() - {name}
    assert len(mirror.asked) == attempts + 1


@pytest.mark.parametrize("demo", ["nhds", "nhanes"])
def test_with_no_network_a_demo_says_what_to_copy(no_network, monkeypatch, tmp_path, demo):
    monkeypatch.setattr("time.sleep", lambda seconds: pytest.fail("it waited"))
    with pytest.raises(InputError, match=rf"(?s)out of reach.*psev fetch {demo} .*copy .*no-sources") as error:
        write_demo(demo, tmp_path / "demo")
    assert REGISTRY[NODES].url in str(error.value)
    assert "secret" not in str(error.value)
    assert list(tmp_path.rglob("*")) == [tmp_path / "no-sources"]


def test_a_demo_fetches_what_it_lacks_and_pins_the_2015_catalog(mirror, sources, tmp_path):
    survey = f"{NHANES_FOLDER}/GHB_E.xpt.gz"
    folder = all_but(tmp_path / "no-sources", survey, CURRENT_CATALOG, *DATASETS["nhds"])
    serve(mirror, survey, (sources / survey).read_bytes())
    write_demo("nhanes", tmp_path / "demo")
    settings = read_settings(tmp_path / "demo")
    assert (settings.ehr[0].format, settings.gwas.path) == ("nhanes", folder / CATALOG_2015)
    assert (settings.ehr[0].path / "GHB_E.xpt.gz").is_file()
    assert len(mirror.asked) == 1


def test_a_workspace_names_the_folder(tmp_path):
    (tmp_path / "psev.toml").write_text('sources = "public"\n[[ehr]]\npath = "x.csv"')
    folder = all_but(tmp_path / "public")
    assert (
        f"{folder}: 0 fetched, 3 already" in CliRunner().invoke(app, ["fetch", "hetionet", "-w", str(tmp_path)]).stderr
    )


def test_bad_requests_are_refused(mirror, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Did you mean 'nhanes'"):
        fetch("nhanse")
    with pytest.raises(InputError, match="not a web address"):
        fetch(mirror="files/psev")
    with pytest.raises(InputError, match="a folder that you can write to"):
        fetch(sources=tmp_path / "file" / "sources")
    assert not mirror.asked
