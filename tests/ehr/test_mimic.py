from collections import Counter
from datetime import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

DIAGNOSES = "person, visit, code, outcome"


@pytest.fixture(scope="module")
def native(read, sources):
    return read(sources / "ehr/mimic-iv-demo", DIAGNOSES, format="mimic")


def billed(events):
    return Counter((event[0], event[-2]) for event in events if event[-2].startswith("ICD"))


def test_diagnoses_come_in_billed_order_and_flagged_labs_are_abnormal(native, sources):
    hosp = sources / "ehr/mimic-iv-demo/hosp"
    table = pd.read_csv(hosp / "diagnoses_icd.csv.gz", dtype={"hadm_id": str}).sort_values(["hadm_id", "seq_num"])
    found = sorted(((visit, code) for _, visit, code, _ in native if code[:3] == "ICD"), key=lambda pair: pair[0])
    expected = zip(table.hadm_id, "ICD" + table.icd_version.astype(str) + "CM:" + table.icd_code, strict=True)
    assert [(visit, code.replace(".", "")) for visit, code in found] == list(expected)

    labs = pd.read_csv(hosp / "labevents.csv.gz")
    outside = (labs.valuenum < labs.ref_range_lower) | (labs.valuenum > labs.ref_range_upper)
    outside |= labs.value.isin([">50", ">=1.035"])  # the only bounds that are past their range and have no flag
    assert sum(event[3] in ("high", "low", "abnormal") for event in native) == (outside | labs.flag.notna()).sum()


def test_meds_gives_each_patient_the_same_diagnoses(native, read, sources):
    assert billed(read(sources / "ehr/mimic-iv-demo-meds", DIAGNOSES, format="meds")) == billed(native)


def test_omop_gives_a_subset_and_counts_the_ambiguous(native, read, sources):
    extract = sources / "ehr/mimic-iv-demo-omop"
    subjects = pd.read_csv(extract / "person.csv.gz", dtype=str).set_index("person_id").person_source_value.to_dict()
    found = billed((subjects[person], *rest) for person, *rest in read(extract, DIAGNOSES, format="omop"))
    assert found.keys() < billed(native).keys()
    ((what, ambiguous, _),) = read.left_out
    assert "both ICD-9-CM and ICD-10-CM" in what
    assert found.total() + ambiguous == 3833


def test_mimic_iii(read, folder):
    extract = folder(
        {
            "PATIENTS.csv": "SUBJECT_ID,GENDER,DOB\n1,F,1850-01-01 00:00:00\n",
            "ADMISSIONS.csv": "HADM_ID,DISCHTIME\n9,2150-01-05 10:00:00\n",
            "DIAGNOSES_ICD.csv": "SUBJECT_ID,HADM_ID,SEQ_NUM,ICD9_CODE\n1,9,2,V103\n1,9,1,0389\n",
            "PRESCRIPTIONS.csv": "SUBJECT_ID,STARTDATE,DRUG,NDC\n1,2150-01-02,Aspirin,904404073\n1,,aspirin,0\n",
            "D_LABITEMS.csv": "ITEMID,LABEL,LOINC_CODE\n5,Sodium,2951-2\n",
            "LABEVENTS.csv": "SUBJECT_ID,ITEMID,VALUENUM,FLAG\n1,5,120,abnormal\n1,5,140,\n1,6 000,,\n",
        }
    )
    events = read(extract, "code, outcome, time, age, sex", format="mimic")
    assert events[:2] == [(f"ICD9CM:{code}", "", datetime(2150, 1, 5, 10), 90, "female") for code in ("038.9", "V10.3")]
    assert sorted(event[:2] for event in events[2:]) == [
        *[("DRUG:ASPIRIN", "")] * 2,
        ("LABITEM:6000", "unjudged"),
        ("LOINC:2951-2", "abnormal"),
        ("LOINC:2951-2", "normal"),
    ]
    assert read.extract.aliases == {"DRUG:ASPIRIN": ("NDC:00904404073",)}


def test_standard_meds_with_shards_and_metadata(read, tmp_path):
    def write(name, **columns):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), tmp_path / name)

    codes = ["GENDER//F", "MEDS_BIRTH", "ICD10CM/E11.9", "LAB//7//g/dL", "MEDICATION//Aspirin//Not Given", "ED_OUT"]
    times, values = [None, datetime(1980, 1, 1), *[datetime(2020, 1, 1)] * 4], [None, None, None, 9.1, None, None]
    for subject, split in enumerate(("train", "held_out")):
        numbers = pa.array(values, pa.float32())
        write(f"data/{split}/0.parquet", subject_id=[subject] * 6, time=times, code=codes, numeric_value=numbers)
    write("metadata/codes.parquet", code=[codes[3]], description=["Hemoglobin"], parent_codes=[["LOINC/718-7"]])
    assert sorted(read(tmp_path, "person, code, value, unit, age, sex", format="meds")) == [
        (person, *event, 40, "female")
        for person in "01"
        for event in (("ICD10CM:E11.9", None, None), ("LOINC:718-7", 9.1, "g/dL"))
    ]
    assert [count for _, count, _ in read.left_out] == [2, 2]
    assert read.extract.names == {"LOINC:718-7": ("Hemoglobin",)}
