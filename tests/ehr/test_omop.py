import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psev.app.init import init
from psev.core.errors import InputError
from psev.loaders.ehr.spelling import is_snomed

PERSON = "1234567890123456789"
CONDITIONS = "person_id,condition_concept_id,condition_source_value,condition_source_concept_id,condition_start_date\n"
ATHENA = """concept_id\tconcept_name\tvocabulary_id\tconcept_code
0\tNo matching concept\tNone\tNo matching concept
1\t"Sugar" diabetes\tSNOMED\t44054006
2\tType 2 diabetes\tICD10\tE11.9
3\tmetformin 500 MG\tRxNorm\t861007
4\tGlucophage\tNDC\t00087606005
"""


def test_with_a_vocabulary_concepts_give_codes_names_and_aliases(read, folder):
    extract = folder(
        {
            "CONCEPT.csv": ATHENA,
            "condition_occurrence.csv": f"{CONDITIONS}7,1,x,2,\n7,1,4019,0,\n7,0,4019,0,\n",
            "drug_exposure/part-1.csv": "person_id,drug_concept_id,drug_source_concept_id\n7,3,4\n",
            "drug_exposure/part-2.csv": "person_id,drug_concept_id,drug_source_value\n7,0,Aspirin  81\n",
            "measurement.csv": "person_id,measurement_concept_id\n",
        }
    )
    assert set(read(extract, "code, concept, position", format="omop")) == {
        ("ICD10WHO:E11.9", 1, None),
        ("SNOMED:44054006", 1, None),
        ("ICD9CM:401.9", None, None),
        ("RXNORM:861007", 3, None),
        ("DRUG:ASPIRIN 81", None, None),
    }
    assert read.extract.vocabulary == extract
    assert read.extract.names["SNOMED:44054006"] == ('"Sugar" diabetes',)
    assert read.extract.aliases == {"ICD10WHO:E11.9": ("SNOMED:44054006",), "RXNORM:861007": ("NDC:00087606005",)}


def test_without_a_vocabulary_a_code_in_both_revisions_is_counted_and_not_guessed(read, folder):
    rows = "".join(f"{PERSON},0,{code},0,2020-07-01\n" for code in ("E119", "E8490", "V103", "25000  "))
    person = f"person_id,gender_concept_id,year_of_birth,month_of_birth\n{PERSON},8532,1980,7\n"
    extract = folder({"person.csv": person, "condition_occurrence.csv": CONDITIONS + rows})
    assert sorted(read(extract, "code, person, age, sex", format="omop")) == [
        (code, PERSON, 40, "female") for code in ("ICD10CM:E11.9", "ICD9CM:250.00", "ICD9CM:E849.0")
    ]
    ((what, count, row),) = read.left_out
    assert ("both ICD-9-CM and ICD-10-CM" in what, count, row) == (True, 1, 4)
    assert ("ICD9CM:V10.3",) in read(extract, "code", format="omop", system="ICD9CM")


def test_local_numbers_are_not_taken_for_icd(read, folder):
    rows = "".join(f"7,0,{code},0,\n" for code in ("4019", "77777777", "88888888"))
    assert ("LOCAL:4019",) in read(folder({"condition_occurrence.csv": CONDITIONS + rows}), "code", format="omop")


def test_measurements_are_judged_by_range_operator_and_concept(read, folder):
    header = "person_id;measurement_concept_id;measurement_source_value;value_as_number;operator_concept_id;"
    rows = "range_low;range_high;value_as_concept_id\na;0;718-7;9,5;;12;16;\nb;0;718-7;4;4171756;4;6;\n"
    extract = folder({"measurement.csv": header + rows + "c;0;718-7;;;;;4328749\nd;3038553;bmi;31;;;;\n"})
    assert sorted(read(extract, "person, code, concat(comparator, value), outcome", format="omop")) == [
        ("a", "LOINC:718-7", "9.5", "low"),
        ("b", "LOINC:718-7", "<4.0", "low"),
        ("c", "LOINC:718-7", "", "high"),
        ("d", "LOINC:39156-5", "31.0", "unjudged"),
    ]


OBSERVATIONS = (
    "person_id,observation_concept_id,observation_source_concept_id,observation_source_value,value_as_number\n"
)


def test_observations_give_icd_codes_and_numbers_and_the_rest_is_counted(read, folder):
    rows = ["a,0,0,Z87.891,", "a,0,0,V1582,", "a,0,0,R26.9,", "b,4245997,0,bmi,31", "b,0,0,44261-6,12"]
    # An answer in words, a HCPCS code that ICD-10-CM also has, and a concept that only asks about a disease.
    others = ["c,0,0,72166-2,", "c,0,0,S0630,", "c,4167217,0,44054006,"]
    extract = folder({"observation.csv": OBSERVATIONS + "\n".join(rows + others)})
    assert sorted(read(extract, "code, value, outcome", format="omop")) == [
        ("ICD10CM:R26.9", None, ""),
        ("ICD10CM:Z87.891", None, ""),
        ("ICD9CM:V15.82", None, ""),
        ("LOINC:39156-5", 31, "unjudged"),
        ("LOINC:44261-6", 12, "unjudged"),
    ]
    assert [each[1:] for each in read.left_out] == [(3, 7)]


def test_an_observation_is_its_billed_code_and_never_the_disease_that_it_asks_about(read, folder):
    concepts = ATHENA + "5\tFamily history of diabetes\tICD10CM\tZ83.3\n6\tPHQ-9 total\tLOINC\t44261-6\n"
    rows = "a,1,5,x,\nb,1,0,x,\nc,6,0,x,12\n"
    extract = folder({"concept.csv": concepts, "observation.csv": OBSERVATIONS + rows})
    assert sorted(read(extract, format="omop")) == [("a", "ICD10CM:Z83.3"), ("c", "LOINC:44261-6")]


def test_init_says_what_an_extract_lacks_and_what_is_not_read(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PSEV_SOURCES", str(tmp_path / "none"))
    extract = folder({"condition_occurrence.csv": CONDITIONS, "procedure_occurrence.csv": ""})
    lacking, concepts, tables, sources = init(extract, tmp_path / "study").notes
    assert lacking.endswith("It has no table person or drug_exposure or measurement.")
    assert "give their folder" in init(extract / "condition_occurrence.csv", tmp_path / "one").notes[0]
    assert ("no CONCEPT table" in concepts, "procedure_occurrence" in tables, "psev fetch" in sources) == (True,) * 3


def test_tables_are_read_as_database_clients_export_them(read, folder):
    rows = "-----,---,---,---,---\n7,0,ICD10:E11.9,0,\n7,0,icd-9-cm:V103,0,\n\n(2 rows affected)"
    extract = folder({"CDM_CONDITION_OCCURRENCE.dsv": CONDITIONS + rows, "dbo.person.txt": "person_id\n7\n"})
    assert sorted(read(extract, format="omop")) == [("7", "ICD10CM:E11.9"), ("7", "ICD9CM:V10.3")]
    assert read.extract.notes == ["It has no table drug_exposure or measurement."]


def test_a_table_that_is_there_twice_is_refused(read, folder):
    with pytest.raises(InputError, match="`condition_occurrence` twice"):
        read(folder({f"{copy}/condition_occurrence.csv": CONDITIONS for copy in "ab"}), format="omop")


def test_the_sample_matches_a_join_in_pandas(read, sources):
    extract = sources / "ehr/omop-synthea27nj"
    concepts = pd.read_csv(extract / "CONCEPT.csv.gz", dtype=str).set_index("concept_id")
    curies = concepts.vocabulary_id.str.upper() + ":" + concepts.concept_code
    expected = []
    for name in ("CONDITION_OCCURRENCE", "DRUG_EXPOSURE", "MEASUREMENT"):
        table = pd.read_csv(extract / f"{name}.csv.gz", dtype=str)
        expected += zip(table.person_id, table[f"{name.split('_')[0].lower()}_concept_id"].map(curies), strict=True)
    assert sorted(read(extract, format="omop")) == sorted(expected)


@given(st.sampled_from(["44054006", "195662009", "38341003", "10509002", "15777000", "124171000119105"]), st.data())
def test_a_snomed_id_with_one_wrong_digit_is_none(id, data):
    at, digit = data.draw(st.integers(0, len(id) - 1)), data.draw(st.sampled_from("0123456789"))
    assert is_snomed(id[:at] + digit + id[at + 1 :]) == (digit == id[at])
