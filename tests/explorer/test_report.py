"""A report is handed around, so it must open by itself and give nothing away."""

import html
import json
import re

import pytest
from playwright.sync_api import expect

from psev.app.report.contents import report
from psev.core.errors import PsevError
from tests.clinic import NODES, records
from tests.interfaces.commands import psev


def without_scripts(path):
    return html.unescape(re.sub(r"<(script|style)>.*?</\1>", "", path.read_text(encoding="utf-8"), flags=re.DOTALL))


def opened(tab, path):
    tab.page.context.set_offline(True)
    page = tab.open(path.as_uri())
    assert page.locator(".js-plotly-plot").count() == page.locator("figure").count() > 0
    return page


def test_a_runs_report_opens_with_no_network(tab, example, tmp_path):
    page = opened(tab, report(example.run, tmp_path / "run.html"))
    for words in (example.run.notice, "Mapping coverage", "Lab markers: diabetes", "Recovering disease-gene edges"):
        expect(page.locator("main")).to_contain_text(words)
    entry_points = example.entry_points().total
    expect(page.locator("main")).to_contain_text(f"Each of the {entry_points} nodes that at least 11 patients reach")
    text = without_scripts(tmp_path / "run.html")
    assert "`" not in text
    assert str(example.path.parent) not in text
    assert example.analyst_key() not in text


def test_a_cohorts_report_holds_top_ranks_only(tab, example, tmp_path):
    done = psev("report", "obesity", "--versus", "asthma", "-w", example.path, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    page = opened(tab, tmp_path / "report.html")
    genes = example.cohort("obesity", versus="asthma", type="Gene", limit=1000).items
    table = page.locator("section", has_text="Top genes").locator("td.node")
    assert table.all_inner_texts() == [gene.name for gene in genes[:15]]
    methods = page.locator("section", has_text="Methods").last
    expect(methods).to_contain_text("the second cohort, in standard deviations, among patients alike in record size")
    volcano = json.loads(page.locator("[data-plot]").first.get_attribute("data-plot"))
    drawn = {id for trace in volcano["data"] for id in trace["customdata"]}
    assert genes[0].id in drawn
    assert drawn <= {gene.id for gene in genes[: len(genes) // 4]}


def test_a_report_names_no_person_no_file_and_no_small_count(clinic, tmp_path):
    people = [person for person, codes in records().items() if "ICD10CM:B00" in codes]
    table = tmp_path / "SECRET-ward.csv"
    table.write_text("\n".join(["person_id", *people, "SECRET-nobody"]))
    text = without_scripts(report(clinic.run, tmp_path / "cohort.html", cohort={"table": str(table)}))
    assert f"{len(people)} patients: in a file" in text
    assert "Listed people who have no records: fewer than 11" in text
    text += without_scripts(report(clinic.run, tmp_path / "run.html"))
    for secret in ("SECRET", "E00.7", str(tmp_path), str(clinic.path)):
        assert secret not in text


def test_markup_in_a_report_stays_text(tab, tmp_path, own_clinic):
    nodes = own_clinic.path / "nodes.tsv"
    name = "</script><b>" + NODES["Gene::1"]
    nodes.write_text(nodes.read_text().replace("\talpha disease\t", f"\t{name}\t"))
    own_clinic.load(), own_clinic.build()
    page = opened(tab, report(own_clinic.run, tmp_path / "run.html"))
    expect(page.get_by_role("heading", name=f"{name}: top genes")).to_be_visible()
    expect(page.get_by_role("img", name="The largest cohorts")).to_contain_text(name)
    assert page.locator("b").count() == 0


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [
        ("events.csv", {}, "an HTML file"),
        ("missing/report.html", {}, "No such file"),
        ("report.html", {"versus": "DOID:1"}, "no cohort"),
        ("report.html", {"cohort": "rare disease"}, "fewer than 11"),
    ],
)
def test_a_refused_report_writes_nothing(clinic, tmp_path, output, options, cause):
    with pytest.raises(PsevError, match=cause):
        report(clinic.run, tmp_path / output, **options)
    assert list(tmp_path.iterdir()) == []
