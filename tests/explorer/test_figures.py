"""Figures, through Python and REST, and what a notebook shows."""

import math
import subprocess
import sys
from dataclasses import dataclass, replace
from xml.etree.ElementTree import fromstring

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psev.app.figures import figures_of, has_figures
from psev.app.figures.plot import label
from psev.app.queries.results import NodeLabel, Page
from psev.core.errors import QueryError
from tests.clinic import NODES
from tests.operations.routes import ANALYST, calls, client_of

QUESTIONS = {
    "rank": lambda ws: ws.rank("asthma"),
    "vector": lambda ws: ws.vector("asthma"),
    "similar": lambda ws: ws.similar("asthma"),
    "d2d": lambda ws: ws.similar("asthma", space="d2d"),
    "candidates": lambda ws: ws.candidates("asthma"),
    "entry points": lambda ws: ws.entry_points(),
    "coverage": lambda ws: ws.coverage(),
    "explain": lambda ws: ws.explain("asthma", "asthma"),
    "paths": lambda ws: ws.paths("asthma", "FTO"),
    "count": lambda ws: ws.count_cohort("asthma"),
    "cohort": lambda ws: ws.cohort("asthma", type="Gene"),
    "cohort by z": lambda ws: ws.cohort("asthma", statistics=False),
    "explain cohort": lambda ws: ws.explain_cohort("asthma", "IL13"),
    "trend": lambda ws: ws.trend("BMI"),
    "signature": lambda ws: ws.signature([{"code": "ICD10CM:E11.9"}]),
    "map": lambda ws: ws.map(),
    "heatmap": lambda ws: ws.heatmap(),
    "markers": lambda ws: ws.markers("diabetes"),
    "evaluation": lambda ws: ws.evaluation(),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_plotly_accepts_every_figure_and_a_notebook_gets_a_table(example, name):
    result = QUESTIONS[name](example)
    assert all(result.plot(plot.id).data for plot in figures_of(result).items)
    assert result.plot().layout.title.subtitle.text.replace("<br>", " ").endswith("evidence of nothing.")
    shown = fromstring(result._repr_html_())
    assert shown.find("p").text == result.notice
    assert 0 < len(shown.findall(".//table")[-1].findall("tbody/tr")) <= 60


def test_a_new_ranking_has_a_table_and_a_figure_without_being_registered():
    @dataclass
    class Hub(NodeLabel):
        rank: int
        hub_score: float

    @dataclass
    class Hubs(Page):
        items: list[Hub]

    hubs = Hubs("run", None, 9, [Hub("X:1", "one", "Gene", 1, 0.75), Hub("X:2", "two", "Gene", 2, 0.25)])
    assert has_figures(Hubs)
    assert (hubs.plot().data[0].x, hubs.plot().layout.xaxis.title.text) == ((0.75, 0.25), "hub score")
    rows = [[cell.text for cell in row] for row in fromstring(hubs._repr_html_()).iter("tr")]
    assert rows[:2] == [["rank", "id", "name", "type", "hub_score"], ["1", "X:1", "one", "Gene", "0.750"]]


def test_importing_figures_and_reports_loads_no_query():
    modules = "psev.app.figures.script, psev.app.report.columns, psev.app.report.notebook"
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"psev.app.queries.ranking", "psev.app.figures.registry", "plotly"} & set(loaded)


def test_a_disease_and_the_side_effect_of_its_name_are_told_apart(clinic):
    result = clinic.entry_points(limit=3)
    labels = [("X:1", "gout", "Disease"), ("X:2", "Gout", "SideEffect"), ("X:3", "asthma", "Disease")]
    pairs = zip(result.items, labels, strict=True)
    result.items = [replace(item, id=id, name=name, type=type) for item, (id, name, type) in pairs]
    assert result.plot().layout.yaxis.ticktext == ("disease: gout", "side effect: Gout", "asthma")


def test_a_result_with_no_figure_says_so(clinic):
    with pytest.raises(QueryError, match="has no figure"):
        clinic.nodes("alpha").plot()
    with pytest.raises(QueryError, match="nothing to draw"):
        clinic.rank("DOID:1", limit=0).plot()
    with pytest.raises(QueryError, match="Choose from: ranking"):
        clinic.rank("DOID:1").plot("volcano")


def test_a_notebook_keeps_markup_as_text(clinic):
    shown = fromstring(clinic.rank("DOID:2", type="Pathway")._repr_html_())
    assert NODES["Pathway::WP3"] in [cell.text for cell in shown.iter("td")]


@given(st.text("<>&$b/r; a"), st.integers(2, 30))
def test_a_label_holds_no_tag_but_its_line_breaks(text, width):
    assert not set("<>$") & set(label(text, width).replace("<br>", ""))


def test_nodes_of_one_name_get_a_bar_each(clinic):
    ranking = clinic.rank("DOID:2", type="Pathway")
    lengths = {row: length for bars in ranking.plot().data for row, length in zip(bars.y, bars.x, strict=True)}
    assert lengths == {row: item.z for row, item in enumerate(ranking.items)}
    assert ranking.plot().layout.yaxis.ticktext.count("twin") == 2


def test_the_flow_names_each_edge_and_which_way_it_reads(clinic):
    # Harmazole causes pump failure and binds GEN5, which beta disease is associated with.
    figure = clinic.paths("Pump failure", "beta disease").plot()
    texts = [note.text for note in sorted(figure.layout.annotations, key=lambda note: note.x)]
    assert texts == ["Pump failure", "← causes", "Harmazole", "binds →", "GEN5", "← associates", "beta disease"]


def test_the_volcano_puts_a_node_at_its_effect_and_q(example):
    result = example.cohort("asthma", type="Gene", limit=1000)
    traces = result.plot().data
    drawn = {id: (each.name, x, y) for each in traces for id, x, y in zip(each.customdata, each.x, each.y, strict=True)}
    for item, side in ((result.items[0], "Higher in the cohort"), (result.items[-1], "Lower")):
        assert drawn[item.id] == (side, round(item.effect, 4), round(-math.log10(max(item.q, 1e-300)), 2))


def test_rest_gives_the_same_figures_under_the_querys_own_key(clinic):
    client, reader = client_of(clinic, reader_key="reader"), {"Authorization": "Bearer reader"}
    address, body = "/v1/figures/explain?source=DOID:1&target=GEN2", {"cohort": "DOID:1", "type": "Gene"}
    assert client.get(address).status_code == 401
    assert client.get(address, headers=reader).content == figures_of(clinic.explain("DOID:1", "GEN2")).to_json()
    assert client.post("/v1/figures/cohorts/psev", json=body, headers=reader).status_code == 403
    answer = client.post("/v1/figures/cohorts/psev", json=body, headers=ANALYST)
    assert answer.json() == orjson.loads(figures_of(clinic.cohort(**body)).to_json())
    assert client.get("/v1/figures/psev/DOID:1?limt=1", headers=reader).status_code == 422


def test_no_figure_route_fails_on_a_page_of_no_item_or_of_one(example):
    client = client_of(example)
    values = {"id": "asthma", "source": "asthma", "target": "asthma", "cohort": "asthma", "variable": "BMI"}
    for call in calls(client, events=[{"code": "ICD10CM:E11.9"}], **values):
        for limit in (0, 1) if "/figures/" in call.pattern else ():
            answer = call._replace(params=call.params | {"limit": limit}).send(client, ANALYST)
            assert answer.status_code == 200, (call.pattern, answer.text)


def test_the_code_search_gives_no_rare_code(clinic, example):
    found = client_of(clinic).get("/v1/codes").json()["items"]
    assert {each["code"].removeprefix("ICD10CM:") for each in found} == {
        *("A00.1", "B00", "C00", "D00", "I50.9", "Z99", "RXNORM:1")
    }
    found = client_of(example).get("/v1/codes?q=A1c+HEMO&measurements=true").json()["items"]
    assert [each["description"] for each in found] == ["Hemoglobin A1c"]


def test_only_the_explorers_own_files_are_served_under_a_strict_policy(clinic):
    client = client_of(clinic)
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert "unsafe-inline" not in policy
    script = client.get("/explorer/main.js")
    assert client.get("/explorer/main.js", headers={"If-None-Match": script.headers["ETag"]}).status_code == 304
    assert client.get("/explorer/%2e%2e/server.py").status_code == 404
