"""The explorer in Chromium, against a real server. The `tab` fixture checks the console and the requests."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from tests.clinic import NODES
from tests.explorer.tab import ANALYST, READER

ODD = NODES["Pathway::WP3"]
DIABETES = "DOID:9352"


def names_in(card):
    return card.locator("td.node a").all_inner_texts()


def add_term(group, text):
    group.get_by_role("combobox", name=re.compile("A name")).last.fill(text)
    group.get_by_role("option", name=re.compile(f"^{text}")).first.click()


def test_from_a_search_to_a_ranking_to_an_explanation_by_keyboard(tab, example, example_site):
    page = tab.open(example_site)
    for _ in ("skip", "brand", "search"):
        page.keyboard.press("Tab")
    page.keyboard.type("type 2 diab")
    expect(page.get_by_role("option").first).to_contain_text("type 2 diabetes mellitus")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("type 2 diabetes mellitus")
    tab.settle()
    assert names_in(tab.card("Genes")) == [each.name for each in example.rank(DIABETES, type="Gene", limit=8).items]
    assert not any("plotly" in url for url in tab.requests)

    page.get_by_role("link", name="Whole ranking of genes").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("What marks")
    page.get_by_role("radio", name="All").press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.reload()
    tab.settle()
    unlinked = example.rank(DIABETES, type="Gene", known=False, limit=25).items
    assert names_in(tab.card("Ranking")) == [each.name for each in unlinked]
    assert set(tab.card("Ranking").locator("td.links").all_inner_texts()) == {"no link"}

    page.get_by_role("link", name=f"Why {unlinked[0].name}?").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Why {unlinked[0].name}?")
    tab.settle()
    carriers = example.explain(DIABETES, unlinked[0].id, limit=6).items
    assert names_in(tab.card("Entry points")) == [each.name for each in carriers]
    expect(tab.card("The flow")).to_contain_text("binds →")
    page.get_by_role("button", name="Copy the Cypher").press("Enter")
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith(carriers[0].paths[0].cypher)
    page.go_back()
    expect(page.get_by_role("radio", name="No link")).to_be_checked()


def test_building_and_comparing_two_cohorts(tab, example, example_site):
    page = tab.open(example_site, f"#key={ANALYST}")
    page.get_by_role("link", name="Cohorts", exact=True).click()
    first, second = tab.card("Cohort"), tab.card("Compared with")
    add_term(first, "type 2 diabetes mellitus")
    expect(first.locator(".count")).to_have_text(f"{example.count_cohort(DIABETES).patients:,} patients")
    first.get_by_role("button", name="+ Age").click()
    first.get_by_label("from").fill("60")
    cohort = {"all": [DIABETES, {"attribute": "age", "min": 60}]}
    expect(first.locator(".count")).to_have_text(f"{example.count_cohort(cohort).patients:,} patients")
    second.get_by_role("button", name="+ Diagnosis or drug").click()
    add_term(second, "asthma")
    page.get_by_role("button", name="Compare").click()

    genes = tab.card("Genes that differ")
    result = example.cohort(cohort, versus="asthma", type="Gene", limit=1000)
    assert result.versus.patients < example.count_cohort("asthma").patients
    expect(page.locator(".headlines b")).to_have_text([f"{each.patients:,}" for each in (result, result.versus)])
    expected = result.items
    expect(genes.locator("td.node")).to_have_text([each.name for each in expected[:15]])
    expect(page.get_by_role("img", name="Size and certainty")).to_contain_text(expected[0].name)
    assert [float(row["effect"]) for row in tab.download(genes)] == [each.effect for each in expected]
    genes.get_by_role("radio", name="Higher in the others").check()
    expect(genes.locator("td.node").first).to_have_text(expected[-1].name)
    expect(genes).to_contain_text("The sides are swapped")

    page.reload()
    genes.get_by_role("link", name=f"Why {expected[-1].name}?").click()
    expect(tab.card("Entry points").locator("td.node").first).to_have_text("asthma")
    tab.settle()


def test_each_kind_of_criterion_means_what_it_says(tab, example, example_site):
    tab.open(example_site, f"#key={ANALYST}")
    tab.open(example_site, "#/cohorts")
    group = tab.card("Cohort")
    add_term(group, "asthma")
    add_term(group, "obesity")
    group.get_by_label("With or without").select_option("Without")
    group.get_by_role("button", name="+ Sex").click()
    group.get_by_role("combobox", name="Sex").select_option("male")
    group.get_by_role("button", name="+ Measurement").click()
    tab.page.keyboard.type("a1c")
    group.get_by_role("option", name="Hemoglobin A1c").click()
    group.get_by_label("to", exact=True).fill("5.5")
    criteria = [{"not": {"has": ["asthma", "obesity"]}}, {"attribute": "sex", "is": "male"}]
    criteria.append({"value": "Hemoglobin A1c", "max": 5.5})
    expect(group.locator(".count")).to_have_text(f"{example.count_cohort({'all': criteria}).patients:,} patients")
    group.get_by_role("button", name="Remove criterion: Sex").click()
    group.get_by_label("Criteria to meet").select_option("Meet any criterion")
    expect(group.locator(".count")).to_have_text(f"{example.count_cohort({'any': criteria[::2]}).patients:,} patients")


def test_a_trend_and_why_its_top_node_rises(tab, example, example_site):
    tab.open(example_site, f"#key={ANALYST}")
    page = tab.open(example_site, "#/trend?type=Disease")
    page.get_by_label("Split at").fill("25, 30")
    tab.card("Variable").get_by_role("combobox").first.fill("BMI")
    # The table's reply is held back, since a figure that is ready first must still be drawn.
    held = []
    page.route("**/v1/cohorts/trend", lambda route: held.append(route))
    with page.expect_response("**/v1/figures/cohorts/trend"), page.expect_response("**/plotly.min.js"):
        page.get_by_role("button", name="Show the trend").click()
    page.evaluate("async () => { while (!window.Plotly) await new Promise(requestAnimationFrame); }")
    page.wait_for_timeout(100)
    held[0].continue_()
    expected = example.trend("BMI", bounds=[25, 30], type="Disease", limit=15)
    expect(tab.card("Diseases that rise most").locator("td.node")).to_have_text([each.name for each in expected.items])
    expect(page.get_by_role("img", name="Rank against")).to_contain_text("≥30")
    page.get_by_role("link", name="Why obesity?").click()
    expect(tab.card("Entry points").locator("td.node").first).to_have_text("obesity")


def test_every_other_view_fits_a_narrow_window(tab, example_site):
    tab.page.set_viewport_size({"width": 380, "height": 700})
    page = tab.open(example_site, f"#key={ANALYST}")
    for view, title, figures in [
        ("map?space=d2d&find=DOID:2841", "Map", 1),
        ("heatmap", "Diseases and genes", 1),
        ("markers", "Lab markers", 4),
        ("coverage", "Mapping coverage", 1),
        ("evaluation", "Evaluation", 4),
        ("runs", "Runs", 0),
        ("entry-points", "Entry points", 0),
        ("node?id=asthma&space=d2d", "asthma", 0),
        ("code?id=ICD10CM:E11.9", "Type 2 diabetes mellitus without complications", 0),
        ("paths?source=asthma&target=FTO", "How asthma is joined to FTO", 1),
    ]:
        page.goto(f"{example_site}#/{view}")
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        tab.settle()
        assert page.get_by_role("alert").all_inner_texts() == []
        assert page.locator(".js-plotly-plot").count() == figures, view
        assert page.get_by_role("button", name="CSV", include_hidden=True).count() == page.locator("table").count() > 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 380, view
    with page.expect_download() as picture:
        page.locator(".modebar-btn").first.click()
    assert picture.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_withheld_share_of_coverage_is_drawn_as_words(tab, clinic, clinic_site):
    shares = [(of, getattr(each, of)) for each in clinic.coverage().systems for of in ("rows", "codes", "patients")]
    withheld = {f"{of}: {share.text}" for of, share in shares if share.share is None}
    drawn = tab.open(clinic_site, "#/coverage").locator("text.bartext")
    expect(drawn.first).to_be_visible()
    assert set() < withheld <= set(drawn.all_text_contents())


def test_the_key_leaves_the_address_and_the_history(tab, clinic_site):
    page = tab.open(clinic_site, f"#key={ANALYST}")
    assert page.url == clinic_site
    page.get_by_role("link", name="Runs").click()
    expect(tab.card("Every run").locator("tbody tr")).to_have_count(1)
    assert ANALYST not in str(page.evaluate("navigation.entries().map((entry) => entry.url)")) + str(tab.requests)
    assert ANALYST not in page.content()


def test_entering_a_wrong_key_and_then_each_right_one(tab, locked_site):
    tab.refusals = {401, 403}
    page = tab.open(locked_site, "#/node?id=DOID:1")

    def enter(key):
        page.get_by_label("Key").fill(key)
        page.keyboard.press("Enter")

    expect(page.get_by_role("alert")).to_contain_text("It needs the reader key")
    enter("wrong")
    expect(page.get_by_role("alert")).to_contain_text("does not open this")
    enter(READER)
    page.get_by_role("link", name="Why GEN1?").first.click()
    expect(tab.card("The flow")).to_contain_text("associates →")
    page.get_by_role("link", name="Runs").click()
    expect(page.get_by_role("alert")).to_contain_text("It needs the analyst key")
    enter(f"{locked_site}#key={ANALYST}")
    expect(tab.card("Every run")).to_be_visible()


def test_a_small_cohort_is_refused_without_its_size(tab, clinic_site):
    tab.refusals = {422}
    page = tab.open(clinic_site, "#/cohorts")
    page.get_by_label("Key").fill(ANALYST)
    page.keyboard.press("Enter")
    add_term(tab.card("Cohort"), "rare disease")
    refusal = tab.card("Cohort").get_by_role("alert")
    expect(refusal).to_contain_text("fewer than 11")
    assert "3" not in refusal.inner_text()


@pytest.mark.parametrize(
    ("view", "words", "status"),
    [
        ("search?q=nothing+like+it", "No node matches", 404),
        ("ranking?id=DOID:4&type=Gene&known=true", "No node passes this filter", None),
        ("paths?source=DOID:4&target=GEN1", "No path joins them", None),
        ("map?space=dag2d", "This run has no", None),
        ("evaluation", "has not been evaluated", 404),
        ("node?id=alpah+disease", "Closest: alpha disease", 404),
        ("why?target=GEN1&cohort=%7B%22has", "cut short or damaged", None),
        ("constructor", "There is no such view", None),
    ],
)
def test_where_there_is_nothing_to_show_the_page_says_why(tab, clinic_site, view, words, status):
    tab.refusals = {status}
    expect(tab.open(clinic_site, f"#/{view}").locator("main")).to_contain_text(words)


def test_markup_stays_text_and_so_does_a_formula(tab, clinic, clinic_site):
    page = tab.open(clinic_site, "#/ranking?id=DOID:2&type=Pathway")
    assert ODD in names_in(tab.card("Ranking"))
    expect(page.get_by_role("img", name="What marks")).to_contain_text('<b>"odd"</b>')
    rows = tab.download(tab.card("Ranking"))
    assert f"'{ODD}" in [row["name"] for row in rows]
    ours = list(csv.DictReader(io.StringIO(clinic.rank("DOID:2", type="Pathway").to_csv())))
    assert [[*row, row["name"], float(row["z"])] for row in rows] == [[*r, r["name"], float(r["z"])] for r in ours]

    page.get_by_role("link", name=f"Why {ODD}?").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Why {ODD}?")
    expect(tab.card("The flow")).to_contain_text('<b>"odd"</b>')
    page.get_by_role("combobox", name="Search").fill("odd")
    expect(page.get_by_role("option")).to_contain_text(ODD)
    assert page.locator("b", has_text="odd").count() == 0
