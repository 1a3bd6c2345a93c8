"""After a mistake, or at the end of a view, the explorer offers a way on."""

import json

import pytest
from playwright.sync_api import expect

from tests.explorer.tab import ANALYST


@pytest.fixture
def page(tab, example_site):
    tab.refusals = {404}
    return tab.open(example_site, f"#key={ANALYST}")


def test_a_misspelt_criterion_is_mended_in_place_and_the_cohort_can_be_taken_away(tab, page, example):
    tab.open(tab.site, "#/cohorts")
    group = tab.card("Cohort")
    group.get_by_role("combobox", name="A name").fill("E11")
    group.get_by_role("option", name="ICD10CM:E11*").click()
    group.get_by_role("button", name="+ Age").click()
    group.get_by_label("from").fill("70")
    group.get_by_label("to", exact=True).fill("40")
    expect(group.get_by_role("alert")).to_have_text("Nothing lies from 70 to 40. Put the lower number first.")
    group.get_by_label("to", exact=True).fill("")
    group.get_by_role("combobox", name="A name").fill("astma")
    page.keyboard.press("Enter")
    group.get_by_role("alert").get_by_role("link", name="asthma", exact=True).click()

    cohort = {"all": [{"has": ["ICD10CM:E11*", "DOID:2841"]}, {"attribute": "age", "min": 70}]}
    expect(group.locator(".count")).to_have_text(f"{example.count_cohort(cohort).patients:,} patients")
    group.get_by_text("For a report").click()
    group.get_by_role("button", name="Copy the definition").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert json.loads(page.evaluate("navigator.clipboard.readText()")) == cohort


def test_from_a_misspelt_search_to_a_gene_to_shares_that_add_up(tab, page, example):
    tab.open(tab.site, "#/search?q=TCF7L3")
    page.get_by_role("link", name="TCF7L2").click()
    page.get_by_role("combobox", name="A condition or drug").fill("obesty")
    page.keyboard.press("Enter")
    page.get_by_role("alert").get_by_role("link", name="obesity", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Why TCF7L2?")

    why, card = example.explain("obesity", "TCF7L2", limit=1000), tab.card("Entry points")
    first, rest = (sum(each.share for each in part) / why.population_value for part in (why.items[:6], why.items[6:]))
    sums = f"add {first:+.1%} and the other {why.total - 6} add {rest:+.1%}, which makes {first + rest:+.1%}."
    expect(card).to_contain_text(sums)
    with page.expect_download() as saved:
        rows = tab.download(card)
    assert [row["id"] for row in rows] == [each.id for each in why.items]
    assert saved.value.suggested_filename == "psev-why-tcf7l2-entry-points.csv"


def test_back_returns_to_the_row_that_was_followed(tab, page):
    tab.open(tab.site, "#/node?id=asthma")
    link = tab.card("Similar diseases").get_by_role("link").first
    link.scroll_into_view_if_needed()
    depth = page.evaluate("scrollY")
    link.click()
    expect(page.get_by_role("heading", level=1)).not_to_have_text("asthma")
    tab.settle()
    assert depth > page.evaluate("scrollY") == 0
    page.go_back()
    expect(link).to_be_in_viewport()
    assert page.evaluate("scrollY") == depth


def test_a_trend_shows_nothing_until_asked_and_refuses_bounds_in_its_own_words(tab, page):
    tab.open(tab.site, "#/trend")
    assert page.locator("main").inner_text().strip().endswith("itself leads to")
    tab.card("Variable").get_by_role("combobox").first.fill("BMI")
    for bounds in ("quartiles", "18,5"):
        page.get_by_label("Split at").fill(bounds)
        expect(page.get_by_role("alert")).to_have_count(0)
        page.get_by_role("button", name="Show the trend").click()
        expect(page.get_by_role("alert")).to_contain_text("“Split at” takes rising numbers")


def test_the_page_of_a_code_takes_any_spelling_and_asks_only_what_can_be_answered(tab, page, example):
    tab.refusals = set()
    tab.open(tab.site, "#/code?id=LOINC:4548-4")
    expect(page.get_by_role("region")).to_have_count(1)
    page.goto(f"{tab.site}#/code?id=e119")
    expect(page.get_by_role("heading", level=1)).to_have_text("Type 2 diabetes mellitus without complications")
    page.get_by_role("link", name="Start a cohort").click()
    expect(page.locator(".count")).to_have_text(f"{example.count_cohort('ICD10CM:E11.9').patients:,} patients")


def test_an_address_written_by_hand_is_refused_or_shown_as_it_is(tab, page):
    for view in (
        "node",
        "code",
        "ranking",
        "why?source=asthma",
        "paths",
        'cohorts?cohort={"has":"a"}',
        "trend?variable=1",
    ):
        page.evaluate("document.querySelector('main').replaceChildren()")
        page.goto(f"{tab.site}#/{view}")
        expect(page.get_by_role("alert")).to_contain_text("cut short or damaged")
    page.goto(f"{tab.site}#/ranking?id=asthma&type=gene")
    expect(page.get_by_label("Node type")).to_have_value("gene")
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(f"{tab.site}#/evaluation?experiment={'a+long+name+' * 6}")
    expect(page.locator("main")).to_contain_text("This run has no such experiment")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
