"""The explorer writes values in JavaScript and a report in Python. They must read the same."""

from psev.app.figures.words import edge_in_words, plural, type_in_words
from psev.app.report import cells
from psev.app.report.contents import report

NUMBERS = [0, 1, 1.5, -0.0312, 0.0026, 0.96, 0.99996, 2.1, 11.03, 99.97, 1234.4, 4e-5, -3.3e-12, 8e-299]
TYPES = ["Gene", "Anatomy", "BiologicalProcess", "SideEffect"]
EDGES = ["TREATS_CtD", "GWAS_DgG", "GWAS_OF_GROUP", "REGULATES_GrG", "biolink:related_to", "OFF_LABEL_USE"]


def test_each_format_has_a_twin(tab, clinic_site):
    page = tab.open(clinic_site)
    script = "([name, all]) => import('./explorer/format.js').then((f) => all.map((each) => f[name](...each)))"
    for name, twin, arguments in [
        ("number", cells.number, [[each] for each in NUMBERS]),
        ("percent", cells.percent, [[each] for each in NUMBERS]),
        ("pValue", cells.p_value, [[abs(each)] for each in NUMBERS]),
        ("aligned", cells.aligned, [[each, 1.7 * abs(each)] for each in NUMBERS]),
        ("typeName", lambda type: type_in_words(type).capitalize(), [[each] for each in TYPES]),
        ("plural", lambda type: plural(type).capitalize(), [[each] for each in TYPES]),
        ("edgeName", edge_in_words, [[each] for each in EDGES]),
    ]:
        assert page.evaluate(script, [name, arguments]) == [twin(*each) for each in arguments], name


def test_a_reports_table_is_the_explorers_and_its_headings_are_the_replys_fields(tab, clinic, clinic_site, tmp_path):
    def rows(card):
        return [row.locator(":is(th, td):not(.why)").all_inner_texts() for row in card.locator("tr").all()]

    disease = clinic.entry_points(type="Disease").items[0]
    page = tab.open(clinic_site, f"#/ranking?id={disease.id}")
    in_explorer = rows(tab.card("Ranking"))
    fields = vars(clinic.rank(disease.id).items[0])
    assert all(heading.lower().replace(" ", "_") in fields for heading in in_explorer[0])

    tab.requests.clear()
    tab.open(report(clinic.run, tmp_path / "run.html").as_uri())
    in_report = rows(page.locator("section", has_text=f"{disease.name}: top genes"))
    assert len(in_report) > 1
    assert in_report == in_explorer[: len(in_report)]


def test_a_q_at_the_floor_of_the_test_has_no_digits():
    assert [cells.p_value(q) for q in (8.3e-299, 3.2e-184, 0.04)] == ["<1e-290", "3.2e-184", "0.040"]


def test_no_number_breaks_across_lines_in_a_narrow_notebook(tab, clinic):
    tab.site = "about:blank"
    tab.page.set_viewport_size({"width": 300, "height": 700})
    tab.page.set_content(clinic.cohort("DOID:1", type="Gene")._repr_html_())
    lines = """(cells) => cells.filter((cell) => /\\de-\\d/.test(cell.textContent)).map((cell) => {
        const range = new Range();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
    })"""
    assert set(tab.page.locator("td").evaluate_all(lines)) == {1}
