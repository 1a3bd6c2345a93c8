import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psev import PsevError, Workspace
from psev.app.cohorts.selection import Selector
from psev.core.cohorts import COHORT, parsed
from tests.clinic import write_clinic, write_table
from tests.cohorts.diary import CODES, PEOPLE, SUGAR, meets
from tests.mapping.test_licensed import write_vocabulary

names = st.sampled_from([*(f"ICD10CM:{code}" for code in CODES), "ICD10CM:A00*", "DOID:1", "DOID:6", "UMLS:C2", SUGAR])
plain_has = st.fixed_dictionaries({"has": st.lists(names, min_size=1, max_size=2)})
dates = st.integers(1, 12).map("2020-01-{:02}".format)
timing = {
    "since": dates,
    "window": st.fixed_dictionaries(
        {"index": dates | plain_has, "start": st.integers(-6, 0), "end": st.integers(0, 6)}
    ),
}


def bounded(fixed, numbers, optional=None):
    ends = st.lists(numbers, min_size=2, max_size=2).map(sorted)
    bounds = ends.flatmap(lambda e: st.sampled_from([{"min": e[0]}, {"max": e[1]}, {"min": e[0], "max": e[1]}]))
    return st.builds(dict.__or__, st.fixed_dictionaries(fixed, optional=optional), bounds)


leaves = st.one_of(
    st.fixed_dictionaries(
        {"has": st.lists(names, min_size=1, max_size=3)}, optional=timing | {"min_dates": st.integers(2, 3)}
    ),
    bounded(
        {"value": st.just(SUGAR)},
        st.sampled_from([60, 80, 90, 100, 110, 140]),
        timing | {"pick": st.sampled_from(["latest", "first", "mean", "min", "max", "any"])},
    ),
    st.fixed_dictionaries(
        {"value": st.just(SUGAR), "is": st.sampled_from(["high", "low", "abnormal", "normal"])},
        optional=timing | {"pick": st.sampled_from(["latest", "first", "any"])},
    ),
    bounded({"attribute": st.just("age")}, st.sampled_from([0, 17, 40, 64, 65])),
    bounded({"attribute": st.just("record_size")}, st.integers(1, 5)),
    st.fixed_dictionaries({"attribute": st.just("sex"), "is": st.sampled_from(["female", "male", "unknown"])}),
    st.fixed_dictionaries({"people": st.lists(st.sampled_from([*PEOPLE, "nobody"]), max_size=20)}),
)
cohorts = st.recursive(
    leaves,
    lambda inner: st.one_of(
        *(st.fixed_dictionaries({key: st.lists(inner, min_size=1, max_size=3)}) for key in ("all", "any")),
        st.fixed_dictionaries({"not": inner}),
    ),
    max_leaves=5,
)


def chosen(workspace, cohort):
    members = Selector(workspace.run).select(parsed(COHORT, cohort)).members
    return set(np.array(workspace.run.records.ids)[members].tolist())


@settings(max_examples=400)
@given(cohorts)
def test_selection_agrees_with_a_loop_over_people(exact, cohort):
    assert chosen(exact, cohort) == {id for id, person in PEOPLE.items() if meets(person, cohort)}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a001", "ICD10CM:A00.1"),
        ("icd10:A001", "ICD10CM:A00.1"),
        ("a00.*", "ICD10CM:A00*"),
        ("A001*", "ICD10CM:A00.1"),
        ("Alpha Disease", "DOID:1"),
        ({"has": "A00", "descendants": True}, "ICD10CM:A00*"),
    ],
)
def test_other_spellings(exact, typed, meant):
    assert chosen(exact, typed) == {id for id, person in PEOPLE.items() if meets(person, {"has": [meant]})}


def test_attrition_and_the_table_of_ages_and_sexes(exact):
    steps = [{"has": ["DOID:1"]}, {"attribute": "age", "min": 40}, {"not": {"has": ["ICD10CM:B00"]}}]
    described = exact.count_cohort({"all": steps}).cohort
    remaining = [[each for each in PEOPLE.values() if meets(each, {"all": steps[:count]})] for count in range(4)]
    assert [step.patients for step in described.attrition] == list(map(len, remaining))
    ages = [each["age"] for each in remaining[-1]]
    expected = {"40-64": ages.count(40) + ages.count(64.5), "65-79": ages.count(65), "80+": ages.count(90)}
    assert {row.label: row.patients for row in described.age} == expected
    women = sum(each["sex"] == "female" for each in remaining[-1])
    assert {row.label: row.patients for row in described.sex}["female"] == women


def test_no_small_count_follows_from_the_tables(diary):
    women = [id for id, person in PEOPLE.items() if person["sex"] == "female"]
    men = [id for id, person in PEOPLE.items() if person["sex"] == "male"]
    listed = women[:40] + men[:5]
    described = diary.count_cohort({"all": [{"people": listed}, {"not": {"people": listed[:2]}}]}).cohort
    assert [step.patients for step in described.attrition] == [300, None, 43]
    assert [row.patients for row in described.sex] == [None, None]


@pytest.mark.parametrize(
    "text",
    [
        "cohort_definition_id,subject_id,cohort_start_date,cohort_end_date\n{}\n4,SECRET-0299,2020-01-01,2020-02-01\n",
        "Exported cohorts\n\nCOHORT_DEFINITION_ID,SUBJECT_ID,COHORT_START_DATE,COHORT_END_DATE\n{}\n,,,\n",
    ],
)
def test_an_ohdsi_table_gives_people_and_index_dates(exact, tmp_path, text):
    ids = list(PEOPLE)[:100]
    (tmp_path / "cohort.csv").write_text(text.format("\n".join(f"3,{id},2020-01-05,2020-02-01" for id in ids)))
    table = {"table": str(tmp_path / "cohort.csv"), "id": 3}
    assert chosen(exact, table) == set(ids)
    before = {"has": ["DOID:1"], "window": {"index": "2020-01-05", "start": -9, "end": -1}}
    by_table = before | {"window": before["window"] | {"index": table}}
    assert chosen(exact, by_table) == {id for id in ids if meets(PEOPLE[id], before)}


def test_a_bare_list_keeps_its_first_person_and_two_cohorts_need_an_id(exact, tmp_path):
    (tmp_path / "ids.txt").write_text("SECRET-0001\nSECRET-0002\n\nSECRET-0003\n")
    assert chosen(exact, {"table": tmp_path / "ids.txt"}) == {"SECRET-0001", "SECRET-0002", "SECRET-0003"}
    (tmp_path / "two.csv").write_text("cohort_definition_id,subject_id\n1,SECRET-0001\n2,SECRET-0002\n")
    with pytest.raises(PsevError, match=r"are: 1, 2\. Give one"):
        chosen(exact, {"table": tmp_path / "two.csv"})


@pytest.fixture(scope="module")
def ward(tmp_path_factory):
    folder = write_clinic(tmp_path_factory.mktemp("ward"))
    units = [("99", "mg/dL")] * 30 + [("5.5", "mmol/L")] * 20 + [("5", "")] * 12
    rows = [(f"p{n}", "LOINC", "2345-7", "", *result, "") for n, result in enumerate(units)]
    rows += [("p30", "LOINC", "2345-7", "", "haemolysed", "mmol/L", "")]
    rows += [(f"p{n}", "LOINC", "4548-4", "2020-01-01", "5", "%", "") for n in range(40)]
    rows += [(f"p{n}", "LOINC", "4548-4", "2021-01-01", ">14", "%", "") for n in range(15)]
    for code, name, people in (
        ("ICD10CM:A00.1", "Alpha with fever", range(20)),
        ("ICD10CM:A00.9", "Mild alpha", range(20, 50)),
        ("ICD10CM:B00", "Beta", range(12)),
        ("ICD10CM:C00", "Gamma", range(12, 62)),
        ("DRUG:CURAM", "Curam", range(11)),
        ("DRUG:CURAM EC", "Curam EC", range(11, 25)),
    ):
        rows += [(f"p{n}", *code.split(":"), "", "", "", name) for n in people]
    write_table(folder / "events.csv", ("person", "system", "code", "time", "value", "unit", "description"), rows, ",")
    with (folder / "links.sssom.tsv").open("a") as links:
        links.writelines(f"DRUG:{name}\tskos:exactMatch\tDRUGBANK:DB1\n" for name in ("CURAM", "CURAM EC"))
    nodes = (folder / "nodes.tsv").read_text()
    (folder / "nodes.tsv").write_text(nodes.replace("gamma disease", "late beta disease"))
    workspace = Workspace(folder)
    workspace.build()
    return workspace


@pytest.mark.parametrize(
    ("cohort", "patients"),
    [
        ({"value": SUGAR, "min": 1, "unit": "MMOL/L"}, 20),
        ({"value": SUGAR, "max": 100, "unit": "mg/dL"}, 30),
        ({"value": SUGAR, "min": 1, "unit": ""}, 12),
        ({"value": "4548-4", "max": 6}, 25),
        ({"value": "4548-4", "max": 14}, 25),
        ({"value": "4548-4", "min": 14}, 15),
        ({"has": "4548-4", "window": {"index": {"value": "4548-4", "min": 14}, "end": -300}}, 15),
        ("alpha with fever", 20),
        ("Curam", 25),
        ("DRUG:Curam", 11),
        ("DOID:2", 12),
        ("A00-B00", 50),
        ({"not": ["A00.1", "A00.9"]}, 12),
    ],
)
def test_what_researchers_type(ward, cohort, patients):
    assert ward.count_cohort(cohort).patients == patients


@pytest.mark.parametrize(
    ("cohort", "words"),
    [
        ({"value": SUGAR, "min": 5}, '"" and "mg/dl" and "mmol/l"'),
        ({"not": "beta disease"}, "more patients have a narrower one.*late beta disease"),
        ({"and": ["B00"]}, "Did you mean 'all'"),
        ({"has": "B00", "until": "2018"}, "2018-01-20"),
        ({"value": "B00", "min": 1}, "is a diagnosis"),
    ],
)
def test_what_is_ambiguous_is_refused(ward, cohort, words):
    with pytest.raises(PsevError, match=words):
        ward.count_cohort(cohort)


def test_results_that_are_passed_over_are_counted(ward):
    text, unit = ward.count_cohort({"value": SUGAR, "min": 5, "unit": "mmol/L"}).notes
    assert text.endswith("passed over: fewer than 11.") and unit.endswith("left out: 42.")


def test_a_list_of_five_patients_is_refused_as_one_of_none(ward):
    said = []
    for known in (0, 5):
        with pytest.raises(PsevError) as refusal:
            ward.count_cohort({"people": [f"p{n}" if n < known else f"x{n}" for n in range(50)]})
        said.append(str(refusal.value))
    assert said[0] == said[1]


def test_omop_concepts_and_their_descendants(tmp_path):
    """Wheeze (7, 10) is below asthma (8) and pain (9); the Read code 13 and the ICD code 12 map to asthma."""
    write_clinic(tmp_path, 1)
    write_vocabulary(tmp_path / "omop")
    rows = [("1", "7", "0"), ("2", "8", "0"), ("3", "9", "0"), ("4", "10", "0"), ("5", "8", "12"), ("6", "0", "13")]
    header = ("person_id", "condition_concept_id", "condition_source_concept_id")
    write_table(tmp_path / "omop" / "CONDITION_OCCURRENCE.csv", header, rows, ",")
    with (tmp_path / "psev.toml").open("a") as settings:
        settings.write('[[ehr]]\nformat = "omop"\npath = "omop"\n')
    with (tmp_path / "links.sssom.tsv").open("a") as links:
        links.write("SNOMED:908\tskos:exactMatch\tDOID:1\n")
    workspace = Workspace(tmp_path)
    workspace.build()
    assert chosen(workspace, "OMOP:8") == {"2", "5"}
    assert chosen(workspace, "SNOMED:908") == {"2", "5"}
    assert chosen(workspace, {"has": "OMOP:9", "descendants": True}) == {"1", "3"}
    for name in ("OMOP:8", "SNOMED:908"):
        assert chosen(workspace, {"has": name, "descendants": True}) == {"1", "2", "4", "5", "6"}
