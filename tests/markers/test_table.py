"""What a study makes of untidy records, and what it says about them."""

from dataclasses import replace
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd
import pytest

from psev.app.models.markers import people, table
from psev.app.models.markers.classes import classify
from psev.core.errors import InputError, NotFoundError, QueryError
from psev.loaders.markers.ranges import Range
from tests.markers.labs import GROUPS, STUDY, built, diagnoses, person, planted_events, results
from tests.markers.planted import plant_labs

CASES, EVERYBODY = 100, 700
RANGES = "code;unit;sex;low;high\nLAB:OWN;u/L;;1;2\nLAB:TABLE;U/l;;8,5;12\nLAB:CONTROLS;kg;;1;2\nLAB:NEVER;g;;1;\n"
OMIM = """\
# Copyright line
# Generated: 2026-01-01
# Chromosome\tMIM Number\tGene Name\tApproved Gene Symbol\tEntrez Gene ID\tPhenotypes
chr1\t1\tEnzyme 1\tE1\t901\t[Zeta level, QTL 1], 100001 (3); Deafness, 100002 (3), Autosomal dominant
chr1\t2\tZeta\tE2\t902\t
chr1\t3\tEnzyme 3\tE3\t903\t{Zeta and eta "factor" deficiency}, 100003 (3)
chr1\t4\tEnzyme 4\tE4\t904\tEta syndrome, 100004 (3); Factor V excess, 100005 (3)
chr1\t5\tA locus\t\t\tZeta excess, 100006 (2)
#
# Phenotypes:
"""
SETTINGS = f"""[markers]
ranges = "ranges.csv"
omim = "genemap2.txt"
{STUDY}
[[markers.studies]]
name = "rare"
cases = {{ people = ["{person(1)}", "{person(2)}"] }}
controls = "alpha disease"
"""


@pytest.fixture(scope="module")
def untidy(tmp_path_factory, sources):
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("untidy")
    (folder / "ranges.csv").write_text(RANGES)
    (folder / "genemap2.txt").write_text(OMIM)

    def draw(size=EVERYBODY):
        return random.normal(10, 2, size).round(2)

    own, first, second, early = draw(), draw(), draw(), {"time": "2020-01-01", "unit": "U/L"}
    limited = [*["<6"] * 50, *[">= 14.5"] * 50, *map(str, draw(600))][::-1]
    events = [
        diagnoses(range(CASES), time="2020-06-01 15:00"),
        diagnoses(range(40), "ICD10CM:B00", time="2020-06-01"),
        diagnoses(range(300, 350), "ICD10CM:C00", time="2018-01-01"),
        results("LAB:OWN", own, low=7, high=13, description="Zeta", **early),
        results("LAB:OWN", draw(), time="2019-01-01", unit="U/L", description="Zeta"),
        results("LAB:OWN", draw(CASES), time="2020-06-01 09:00", unit="U/L", description="Zeta"),
        results("LAB:TABLE", own + draw() - 10, description="Eta factor", **early),
        results("LAB:CONTROLS", first, description='<b>"A" & \x01B</b>', **early),
        results("LAB:SECOND", second, **early),
        results("LAB:SUM", first + second, **early),
        results("LAB:COPY", own[:600] * 18, **early),
        results("LAB:LIMITED", limited, **early),
        results("LAB:WORDS", random.choice(["positive", "negative"], 300), **early),
        results("LAB:LATE", draw(), time="2021-01-01"),
        results("LAB:SAME", [5.0] * 695 + [6.0] * 5, **early),
        results("LAB:FEW", draw(200), range(85, 285), **early),
        results("LAB:RARE", draw(3), **early),
        results("LAB:UNITS", draw(466), [each for each in range(EVERYBODY) if each % 3], **early | {"unit": "mg/dL"}),
        results("LAB:UNITS", draw(234) / 18, range(0, EVERYBODY, 3), **early | {"unit": "mmol/L"}),
        results("LOINC:718-7", draw() + 4, age=50, sex="F", **early | {"unit": "g/dL"}),
    ]
    return built(folder, events, SETTINGS, sources)


@pytest.fixture(scope="module")
def study(untidy):
    return untidy[0].markers("alpha")


def test_every_test_is_used_or_explained(study):
    used = {item.id.partition(":")[2] for item in study.items}
    assert used == {"OWN", "TABLE", "CONTROLS", "SECOND", "LIMITED", "UNITS", "718-7"}
    assert {(each.id[4:], each.reason) for each in study.left_out} == {
        ("SUM", "computed"),
        ("COPY", "duplicate"),
        ("WORDS", "not numbers"),
        ("LATE", "too few"),
        ("FEW", "too few"),
        ("SAME", "constant"),
        ("UNITS", "other unit"),
    }
    details = {each.id: each.detail for each in study.left_out}
    # A copy of the latest result before the diagnosis is a duplicate only if that is the result that was taken.
    assert details["LAB:COPY"] == "Repeats Zeta."
    assert details["LAB:FEW"] == "Measured in 15 of the cases and 185 of the controls; it takes 30 of each."
    assert "Tests or units that are left out, and too rare to name: 1." in study.notes


def test_units_are_not_pooled(study):
    (item,) = (item for item in study.items if item.id == "LAB:UNITS")
    assert (item.unit, item.cases_measured, item.controls_measured) == ("mg/dL", "66", "400")


@pytest.fixture(scope="module")
def admitted(tmp_path_factory):
    """Cases stay from 2 to 10 June, and are diagnosed at discharge. The first 40 of the 100 people are cases."""
    random, stay = np.random.default_rng(0), {"visit": "stay"}

    def test(code, people=range(100), time="2020-01-01", **more):
        return results(f"LAB:{code}", random.normal(10, 2, len(people)).round(2), people, time=time, **more)

    events = [
        diagnoses(range(40), time="2020-06-10 15:00", **stay),
        diagnoses(range(100), "ICD10CM:B00", time="2020-06-02 01:00", **stay),
        test("EARLIER", visit="check-up"),
        test("DAY_BEFORE", time="2020-06-01 09:00"),
        test("ON_ARRIVAL", time="2020-06-01 22:00"),
        test("IN_STAY", time="2020-06-05", **stay),
        test("IN_STAY_NO_VISIT", time="2020-06-05"),
        test("IN_STAY_UNDATED", time=None, **stay),
        test("SPELT", range(1), unit="MG / DL"),
        test("SPELT", range(1, 80), unit="mg/dL"),
        test("SPELT", range(80, 100), unit="mg/dl"),
        test("UNITS", range(75), unit="even"),  # 40 cases and 35 controls
        test("UNITS", range(8, 100), unit="commonest"),  # 32 and 60
        test("UNITS", range(9, 90), unit="third"),  # 31 and 50
    ]
    return built(tmp_path_factory.mktemp("admitted"), events)[0]


def test_the_stay_that_made_the_diagnosis_does_not_count(admitted):
    study, late = admitted.markers("alpha"), {"ON_ARRIVAL", "IN_STAY", "IN_STAY_NO_VISIT", "IN_STAY_UNDATED"}
    assert {item.id[4:] for item in study.items} == {"EARLIER", "DAY_BEFORE", "SPELT", "UNITS"}
    assert {each.id[4:]: each.detail for each in study.left_out if each.reason == "too few"} == dict.fromkeys(
        late, "Measured in none of the cases and all of the controls; it takes 30 of each."
    )
    assert late < {item.id[4:] for item in admitted.markers(**GROUPS, before_diagnosis=False, shuffles=39).items}


def test_the_smaller_count_chooses_the_unit_and_the_others_are_told_apart(admitted):
    study = admitted.markers("alpha")
    assert next(item.unit for item in study.items if item.id == "LAB:UNITS") == "even"
    why = "Units are never pooled, and even was chosen, by the smaller of the counts of cases and of controls."
    rows = [(row["unit"], row["why"]) for row in study.tables()[0] if row["left_out"] == "LAB:UNITS"]
    assert rows == [("commonest", why), ("third", why)]


def test_a_unit_is_shown_in_its_commonest_spelling(admitted):
    (item,) = (item for item in admitted.markers("alpha").items if item.id == "LAB:SPELT")
    assert (item.unit, item.cases_measured, item.controls_measured) == ("mg/dL", "all", "all")


def test_limits_and_words_are_counted(study):
    notes = " ".join(study.notes)
    assert "such as 'positive' or a blank, which are not used: 300." in notes
    assert "such as <0.01, taken as that limit: 100." in notes
    assert "from the day or visit of diagnosis on, which are not used: all." in notes
    assert next(item.controls_measured for item in study.items if item.id == "LAB:LIMITED") == "all"


def test_ranges_come_from_the_record_the_table_the_open_table_and_the_controls(untidy, study):
    ranges = {item.id: (*item.range.sources, item.range.low, item.range.high) for item in study.items}
    assert ranges["LAB:OWN"] == ("record", 7, 13)
    assert ranges["LAB:TABLE"] == ("table", 8.5, 12)
    assert ranges["LOINC:718-7"] == ("typical", 12, 16)
    assert ranges["LAB:SECOND"] == ("controls", pytest.approx(6.08, abs=0.5), pytest.approx(13.92, abs=0.5))
    assert ranges["LAB:UNITS"] == ("controls", None, None)
    assert any(note.startswith("The table of ranges has <b>") for note in study.notes)
    assert "1 of the 4 ranges under [markers] are for codes that no record has." in untidy[1]


def test_each_person_is_classed_by_their_own_best_range():
    nan = np.nan
    columns = {
        "result": np.array([5.0, 5, 5, 5, 5, 3]),
        "low": np.array([6, nan, 1, nan, nan, 3]),
        "high": np.array([9, nan, 9, nan, nan, 9]),
        "outcome": np.array(["abnormal", "high", "normal", "unjudged", "unjudged", "low"]),
        "is_typical": np.array([0, 0, 1, 0, 0, 0], bool),
    }
    own = [Range("A", "", "female", 6, None), Range("A", "", "", 1, 4)]
    classes, _ = classify(columns, np.zeros(6, bool), np.array([0, 0, 2, 1, 0, 0]), own, 1)
    assert classes.tolist() == [0, 2, 2, 0, 2, 0]


def test_genes_from_omim_and_hpo(untidy, study, sources):
    items = {item.id: item for item in study.items}
    assert (items["LAB:OWN"].genes, items["LAB:TABLE"].genes) == (3, 1)
    assert [(gene.id, gene.name, gene.shared_with, gene.sources) for gene in items["LAB:OWN"].hub_genes] == [
        ("NCBIGene:903", "E3", ["LAB:TABLE"], ["OMIM"])
    ]
    terms, genes = (
        pd.read_csv(sources / "vocab/labs" / name, sep="\t")
        for name in ("loinc2hpo-annotations.tsv.gz", "genes_to_phenotype.lab-terms.txt.gz")
    )
    abnormal = terms.query("loincId == '718-7' and outcome != 'N'").hpoTermId
    assert items["LOINC:718-7"].genes == genes[genes.hpo_id.isin(abnormal)].ncbi_gene_id.nunique() > 0
    assert study.gene_sources == ["HPO", "OMIM"]
    assert study.networks[0].shared_genes[0].quantiles[-1] == pytest.approx(1 / 3, abs=1e-4)
    assert "genemap2.txt: left out 1 rows with no Entrez Gene ID." in untidy[1]


def test_a_study_that_the_data_do_not_allow_stops_no_other(untidy):
    workspace, report = untidy
    assert "Made no marker study 'rare'. The group of cases has fewer than 11 patients, or none." in report
    listed = [(each.name, each.cases, bool(each.problem)) for each in workspace.markers().items]
    assert listed == [("alpha", CASES, False), ("rare", None, True)]
    with pytest.raises(NotFoundError, match="fewer than 11"):
        workspace.markers("rare")


def test_what_is_shared_names_no_person_and_no_rare_test(untidy):
    run = untidy[0].run.folder
    shared = b"".join(path.read_bytes() for path in run.rglob("*.json") if "private" not in path.relative_to(run).parts)
    assert b"LAB:OWN" in shared
    assert b"SECRET" not in shared
    assert b"LAB:RARE" not in shared


def test_markup_in_a_name_stays_text(study):
    assert '<b>"A" &  B</b>' in fromstring(study.to_graphml()).itertext()


def test_later_results_overlap_and_exclusion(untidy):
    study = untidy[0].markers(
        cases="alpha disease", controls={"not": "ICD10CM:B00"}, before_diagnosis=False, exclude=["zeta"], shuffles=39
    )
    assert (study.cases.patients, study.controls.patients) == (CASES, EVERYBODY - CASES)
    assert "Cases who also meet the definition of controls, and count only as cases: 60." in study.notes
    assert {"LAB:LATE", "LAB:COPY"} <= {item.id for item in study.items}
    assert ("LAB:OWN", "excluded") in {(each.id, each.reason) for each in study.left_out}


def test_limits_of_size_are_kept_and_told(untidy, monkeypatch):
    monkeypatch.setattr(people, "MAX_GROUP", 200)
    monkeypatch.setattr(table, "MAX_MEASUREMENTS", 7)
    study = untidy[0].markers(**GROUPS, shuffles=39)
    assert "200 of the 600 controls were drawn at random." in study.notes
    assert ("LAB:UNITS", "limit") in {(each.id, each.reason) for each in study.left_out}


@pytest.mark.parametrize(
    ("design", "said"),
    [
        ({"cases": "alpha disease"}, "name the `controls`"),
        (GROUPS | {"min_measured": 101}, "There are 100 cases, and a measurement needs 101"),
        (GROUPS | {"controls": "alpha disease"}, "nearly all of the controls are also cases"),
        (GROUPS | {"cases": "ICD10CM:C00"}, r"there are 0\. Left out: .*too few.*before_diagnosis = false"),
        (GROUPS | {"exclude": "no such test"}, "no such test"),
        (GROUPS | {"shufles": 99}, "Did you mean"),
    ],
)
def test_what_cannot_be_studied_is_explained(untidy, design, said):
    with pytest.raises(QueryError, match=said):
        untidy[0].markers(**design)


def test_a_run_that_takes_a_study_over_gives_it_its_own_id_and_notice(tmp_path):
    workspace, _ = built(tmp_path, planted_events(plant_labs(60, 100, 4, 0)))
    first = workspace.markers("alpha")
    (tmp_path / "psev.toml").write_text('notice = "Draft"\n' + (tmp_path / "psev.toml").read_text())
    report = workspace.recompute()
    assert "The markers model is as it was." in report.notes
    assert workspace.markers("alpha") == replace(first, run=report.run, notice="Draft")
    assert workspace.markers(**GROUPS).items == first.items


def test_records_without_labs_are_explained(clinic):
    assert clinic.markers().total == 0
    with pytest.raises(QueryError, match=r"there are 0.*Load lab results"):
        clinic.markers(**GROUPS)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("2345-7,mg/dL,70,high", "row 2: a limit is not a number"),
        ("2345-7,mg/dL,110,70", "row 2: `low` is above"),
        ("glucose,mg/dL,70,110", "row 2: the code has no system"),
        ("2345-7,mg/dL,70,110\nLOINC:2345-7,MG/DL,70,99", "row 3: an earlier row"),
    ],
)
def test_a_bad_table_of_ranges_stops_the_build(tmp_path, rows, said):
    (tmp_path / "ranges.csv").write_text(f"code,unit,low,high\n{rows}\n")
    with pytest.raises(InputError, match=said):
        built(tmp_path, [diagnoses(range(20))], '[markers]\nranges = "ranges.csv"\n')
    assert not list(tmp_path.glob(".psev/runs/*/manifest.json"))
