"""The example's records look like a clinic's."""

import pandas as pd
import pytest

from psev.app.example import write_example
from psev.core.errors import InputError

DIABETES = "type 2 diabetes mellitus"


@pytest.fixture(scope="module")
def has(example_events, example_links, graph):
    """By person and node name, whether a diagnosis or a drug reaches the node."""
    events = example_events.assign(subject_id=example_events.system + ":" + example_events.code)
    reached = events[events.value.isna()].merge(example_links)
    names = reached.object_id.map({node.id: node.name for node in graph.nodes})
    return pd.crosstab(reached.person, names).reindex(events.person.unique(), fill_value=0) > 0


@pytest.fixture(scope="module")
def people(example_events):
    return example_events.groupby("person")[["age", "sex"]].first()


def mean_result(events, code):
    return events[events.code == code].groupby("person").value.mean()


def test_everybody_has_a_record_of_visits_in_order(example_events):
    assert ",".join(example_events) == "person,visit,time,system,code,value,unit,low,high,flag,age,sex"
    assert example_events.person.nunique() == 5000
    assert example_events.visit.is_monotonic_increasing
    assert (example_events.groupby("visit")[["person", "time"]].nunique() == 1).all(axis=None)
    assert not example_events.duplicated(["visit", "system", "code"]).any()
    by_person = example_events.groupby("person")
    assert by_person.time.is_monotonic_increasing.all()
    assert by_person.visit.nunique().median() >= 3
    assert (by_person.sex.nunique() == 1).all()


def test_a_visits_diseases_come_before_its_symptoms(example_events):
    rows = example_events.reset_index().set_index("visit")
    gap = (rows[rows.code == "R51.9"]["index"] - rows[rows.code == "I10"]["index"]).dropna()
    assert len(gap) > 100
    assert (gap > 0).all()


@pytest.mark.parametrize(
    ("given", "finding", "times"),
    [
        (DIABETES, "obesity", 2),
        (DIABETES, "hypertension", 2),
        (DIABETES, "Polyuria", 5),
        ("asthma", "allergic rhinitis", 3),
        ("Crohn's disease", "ulcerative colitis", 10),
        ("coronary artery disease", "Cardiac failure", 3),
        ("Lisinopril", "Hyperkalaemia", 3),
    ],
)
def test_findings_go_together(has, given, finding, times):
    assert has[finding][has[given]].mean() > times * has[finding][~has[given]].mean()


def test_unrelated_diseases_do_not(has):
    assert abs(has["obesity"].corr(has["asthma"])) < 0.04


def test_metformin_is_for_diabetes(has):
    assert has[DIABETES][has["Metformin"]].all()
    assert 0.6 < has["Metformin"][has[DIABETES]].mean() < 0.8


def test_age_and_sex_fit_the_diseases(has, people):
    assert people.age.between(18, 95).all()
    assert people.age[has["Alzheimer's disease"]].mean() > 75
    assert people.age[has["migraine"]].mean() < people.age.mean()
    assert set(people.sex[has["prostate cancer"]]) == {"M"}
    assert set(people.sex[has["ovarian cancer"]]) == {"F"}


def test_labs_and_bmi_shift_with_conditions(example_events, has):
    bmi, hba1c = mean_result(example_events, "39156-5"), mean_result(example_events, "4548-4")
    assert bmi[has["obesity"]].quantile(0.15) > 30 > bmi[~has["obesity"]].quantile(0.9)
    assert bmi[has[DIABETES]].mean() > bmi[~has[DIABETES]].mean() + 3
    assert hba1c[has[DIABETES]].median() > 6.5
    assert hba1c[~has[DIABETES]].median() < 5.7


def test_flags_agree_with_ranges(example_events):
    labs = example_events[(example_events.system == "LOINC") & (example_events.code != "39156-5")]
    assert labs[["value", "unit", "low", "high"]].notna().all(axis=None)
    assert ((labs.flag == "H") == (labs.value > labs.high)).all()
    assert ((labs.flag == "L") == (labs.value < labs.low)).all()
    assert 0.7 < labs.flag.isna().mean() < 0.95


def test_some_codes_are_rare_and_some_unmapped(example_events, example_links):
    patients = example_events.groupby(example_events.system + ":" + example_events.code).person.nunique()
    assert (patients < 11).sum() >= 5
    unmapped = patients.drop(example_links.subject_id.str.partition("#")[0], errors="ignore")
    assert unmapped.min() < 11 < unmapped["ICD10CM:Z00.00"]


def test_every_disease_has_enough_patients_for_a_vector(has, graph):
    assert has[[node.name for node in graph.nodes if node.type == "Disease"]].sum().min() >= 11


def test_the_seed_decides_every_byte(example_folder, tmp_path):
    write_example(tmp_path)
    names = ["codes.sssom.tsv", "edges.sif", "events.csv", "nodes.tsv"]
    assert sorted(path.name for path in tmp_path.iterdir()) == names
    for name in names:
        assert (tmp_path / name).read_bytes() == (example_folder / name).read_bytes()
    write_example(tmp_path, seed=1)
    assert (tmp_path / "events.csv").read_bytes() != (example_folder / "events.csv").read_bytes()


@pytest.mark.parametrize("arguments", [{"patients": 0}, {"seed": -1}])
def test_impossible_numbers_are_refused(tmp_path, arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        write_example(tmp_path, **arguments)
