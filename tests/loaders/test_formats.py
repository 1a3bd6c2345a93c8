"""A new format is a reader and one entry in its folder's `FORMATS`."""

import json

import pyarrow as pa
import pytest

from psev import Workspace
from psev.app.init import init
from psev.core.errors import InputError
from psev.core.graph import Node
from psev.loaders import ehr, graph
from psev.loaders.ehr.folders import Folder
from psev.loaders.graph.edges import join_edges, plain_edge_type
from psev.loaders.tables import Table, read_table


def read_charts(intake):
    """JSON files that give each person's codes."""
    paths = Folder(intake.settings.path).ending_in("charts")
    intake.reader.paths += paths
    charts = [pair for path in paths for pair in json.loads(path.read_text()).items()]
    rows = [{"who": who, "what": code} for who, codes in charts for code in codes]
    intake.reader.db.from_arrow(pa.Table.from_pylist(rows)).create("charts")
    intake.add(Table(intake.reader, intake.settings.path, "charts", [], None), person="who", code="what")


def read_triples(reader, settings, sources):
    """One table of edges, whose ids start with their node's type."""
    table = read_table(reader, settings.edges[0], "source kind target", "sources")
    ids = reader.db.execute(f"SELECT DISTINCT unnest([source, target]) FROM {table.name}").fetchall()
    nodes = {id: Node(id, id, id.partition(":")[0]) for (id,) in ids}
    return join_edges(nodes, table.path, [table], plain_edge_type)


def test_new_formats_go_through_init_and_load(tmp_path, monkeypatch):
    charts = ehr.Format(read_charts, lambda folder: bool(folder.ending_in("charts")), lambda folder: ["A toy."])
    monkeypatch.setitem(ehr.FORMATS, "charts", charts)
    monkeypatch.setitem(graph.FORMATS, "triples", read_triples)
    (tmp_path / "ward.charts").write_text(json.dumps({f"p{number}": ["X:1", "X:2"] for number in range(20)}))
    (tmp_path / "triples.csv").write_text("source,kind,target\nDisease:1,has,Gene:1\nGene:1,binds,Gene:2\n")
    (tmp_path / "links.csv").write_text("subject_id,object_id\nX:1,Disease:1\n")

    report = init(tmp_path / "ward.charts", tmp_path)
    assert (report.formats, report.notes[0]) == (["charts"], "Check ward.charts: A toy.")
    with report.path.open("a") as settings:
        settings.write('[graph]\nformat = "Triples"\nedges = "triples.csv"\n')
        settings.write('[mapping]\nfiles = "links.csv"\nbuiltin = false\n')
    loaded = Workspace(tmp_path).load()
    assert (loaded.nodes, loaded.edges) == (3, 2)
    assert "of about 40 diagnoses, drugs and abnormal results, 50.0% reach a node" in str(loaded)
    assert "links.csv: its links map about 20 of the rows." in loaded.notes


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('[[ehr]]\npath = "b"\nformat = "OMPO"', "no format 'ompo' for ..ehr.. in psev.toml. Did you mean 'omop'"),
        ('[graph]\nformat = "prime"', "no format 'prime' for .graph. in psev.toml. Did you mean 'primekg'"),
        ('format = "fhir"\nsheet = "a"', "`sheet` is only for long and wide"),
        ('format = "wide"\ncolumns.code = "dx("', "not a regular expression"),
        ("", "misspelt does not exist.*`psev fetch hetionet vocabularies gwas`"),
        ('[graph]\nformat = "kgx"', "The built-in mapping is on.*`psev fetch vocabularies`"),
    ],
)
def test_what_the_settings_show_is_refused_before_the_records_are_opened(tmp_path, settings, message):
    (tmp_path / "psev.toml").write_text(f'sources = "misspelt"\n[[ehr]]\npath = "absent.csv"\n{settings}\n')
    with pytest.raises(InputError, match=message):
        Workspace(tmp_path).load()
