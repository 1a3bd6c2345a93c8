import pytest
from hypothesis import given
from hypothesis import strategies as st

from psev.core.codes import code_curie, domain_of, lineage


@pytest.mark.parametrize(
    ("system", "written", "code"),
    [
        ("ICD9CM", "01882", "018.82"),
        ("ICD9CM", "1882", "188.2"),
        *(("ICD9CM", written, "250.00") for written in ("250.00", "25000", " 25000 ", "250,00", "25000.0", "'25000")),
        ("ICD9CM", "496-", "496"),
        ("ICD9CM", "38.93", "38.93"),
        *(("ICD10CM", written, "E11.9") for written in ('="E11.9"', "E11.9 - Type 2 diabetes", "E119 (diabetes)")),
        ("ICD9CM", "e8490", "E849.0"),
        ("ICD10CM", "E8490", "E84.90"),
        ("ICD10CM", "s72001a", "S72.001A"),
        *(("NDC", written, "00002143380") for written in ("00002143380", "0002-1433-80", "00002-1433-80")),
        ("ICD10WHO", "e149", "E14.9"),
    ],
)
def test_each_code_has_one_spelling(system, written, code):
    assert code_curie(system, written) == f"{system}:{code}"


@given(st.from_regex(r"([0-9]{3}|V[0-9]{2}|E[0-9]{3})(\.[0-9]{1,2})?", fullmatch=True))
def test_an_icd9_code_is_the_same_without_its_dot(code):
    assert code_curie("ICD9CM", code.replace(".", "").lower()) == code_curie("ICD9CM", code) == f"ICD9CM:{code}"


@pytest.mark.parametrize(
    ("code", "parents"),
    [
        ("ICD9CM:250.01", ["ICD9CM:250.0", "ICD9CM:250"]),
        ("ICD10CM:I21.P", []),
        ("ICD10CM:D75.9P", []),
        ("ICD10CM:E11.9 OR SO", []),
        ("LOCAL:250.01", []),
    ],
)
def test_only_real_icd_codes_have_parents(code, parents):
    assert list(lineage(code)) == [code, *parents]


@pytest.mark.parametrize(
    ("code", "outcome", "domain"),
    [
        ("ICD10WHO:I64", "", "diagnosis"),
        ("SNOMED:1", "", "diagnosis"),
        ("DRUG:ASPIRIN", "", "drug"),
        ("LOINC:2345-7", "", "lab"),
        ("LOCAL:1", "normal", "lab"),
        ("LOCAL:1", "", "other"),
    ],
)
def test_a_domain_follows_from_the_system_or_a_result(code, outcome, domain):
    assert domain_of(code, outcome) == domain
