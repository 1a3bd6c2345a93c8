"""EHR codes: one spelling for each, and their parents."""

import re
from collections.abc import Container, Iterable, Iterator
from typing import Literal

from psev.core.identifiers import fold

ICD9CM = "ICD9CM"
ICD10CM = "ICD10CM"
ICD10WHO = "ICD10WHO"
SNOMED = "SNOMED"
LOINC = "LOINC"
RXNORM, NDC, UNII, DRUGBANK = "RXNORM", "NDC", "UNII", "DRUGBANK"
OMOP = "OMOP"  # a concept id that the extract gives no other code for
DRUG_NAME = "DRUG"  # a drug that the record names and gives no code for
BMI = "LOINC:39156-5"
ICD_SYSTEMS = (ICD9CM, ICD10CM, ICD10WHO)
DIAGNOSIS_SYSTEMS = (*ICD_SYSTEMS, SNOMED)
DRUG_SYSTEMS = (RXNORM, NDC, UNII, DRUGBANK, "ATC", DRUG_NAME)

Domain = Literal["diagnosis", "drug", "lab", "other"]

_SPELLINGS = {
    ICD9CM: "icd9cm icd9 icd09 i9 9 09 90 httphl7orgfhirsidicd9cm",
    ICD10CM: "icd10cm icd10 i10 10 100 httphl7orgfhirsidicd10cm",
    ICD10WHO: "icd10who whoicd10 httphl7orgfhirsidicd10",
    SNOMED: "snomed snomedct snomedctus sct sctid httpsnomedinfosct",
    RXNORM: "rxnorm rxcui httpwwwnlmnihgovresearchumlsrxnorm",
    NDC: "ndc ndc10 ndc11 httphl7orgfhirsidndc",
    UNII: "unii httpfdasisnlmnihgov",
    DRUGBANK: "drugbank",
    "ATC": "atc httpwwwwhoccnoatc",
    LOINC: "loinc httploincorg",
}
_SYSTEMS = {spelling: system for system, spellings in _SPELLINGS.items() for spelling in spellings.split()}

_ICD9 = re.compile(r"(E\d{3}|V\d{2}|\d{3})\.?(\d{0,2})")
_ICD10 = re.compile(r"([A-Z]\d[0-9A-Z])\.?([0-9A-Z]{0,4})")
_THEN_DESCRIPTION = re.compile(r"(?<=[0-9A-Z])[\s:(-]*[\s:(][A-Z]{3}.*")
_NDC_WITH_DASHES = re.compile(r"(\d{4,5})-(\d{3,4})-(\d{1,2})")
_WRITTEN_AS_FLOAT = re.compile(r"(\d{4,})\.0+")


def system_name(text: str) -> str:
    """`icd-9` is `ICD9CM`. A local system's name is only put in upper case."""
    return _SYSTEMS.get(fold(text), text.strip().upper())


def system_of(code: str) -> str:
    return code.partition(":")[0]


def domain_of(code: str, outcome: str = "") -> Domain:
    """`outcome` is empty unless the event is a measurement."""
    system = system_of(code)
    if outcome or system == LOINC:
        return "lab"
    if system in DRUG_SYSTEMS:
        return "drug"
    return "diagnosis" if system in DIAGNOSIS_SYSTEMS else "other"


def code_curie(system: str, text: str) -> str:
    """The one spelling of a code: `ICD9CM` with `25000`, `250.00` or `250,00` gives `ICD9CM:250.00`.

    The system decides where the dot goes, never the letter. Text that is no ICD code is kept:
    38.93 is a procedure, and gets no zero to make it a kind of 038.9.
    """
    text = text.strip().upper()
    if number := _WRITTEN_AS_FLOAT.fullmatch(text):
        text = number[1]
    if system in ICD_SYSTEMS:
        # Dashes pad short codes; 'code and ="code" keep a spreadsheet from making a number of one.
        bare = re.sub(r"\s", "", _THEN_DESCRIPTION.sub("", text)).strip("'=\"").rstrip("-").replace(",", ".")
        if parts := (_ICD9 if system == ICD9CM else _ICD10).fullmatch(bare):
            text = f"{parts[1]}.{parts[2]}".rstrip(".")
    elif system == NDC and (parts := _NDC_WITH_DASHES.fullmatch(text)):
        text = f"{parts[1]:0>5}{parts[2]:0>4}{parts[3]:0>2}"
    elif system == DRUG_NAME:
        text = " ".join(text.split())
    return f"{system}:{text}"


def listed_in_cell(system: str, text: str) -> list[str]:
    """The codes of a cell such as `E11.9; I10`. Any other text is one code."""
    parts = re.split(r"[\s,;|]+", text.strip(" ,;|"))
    form = _ICD9 if system == ICD9CM else _ICD10
    return parts if system in ICD_SYSTEMS and all(form.fullmatch(part.upper()) for part in parts) else [text]


def parse_code(text: str) -> str | None:
    """The one spelling of a code that is written with its system, as in `icd9:25000`."""
    system, separator, code = text.rpartition(":") if "://" in text else text.partition(":")
    if not (separator and system.strip() and code.strip()):
        return None
    return code_curie(system_name(system), code)


def local_tests_of(mapped: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Of pairs of a code and what a mapping file maps it to: the codes that are exactly one LOINC test, ascending."""
    tests: dict[str, set[str]] = {}
    for code, text in mapped:
        # A code that is mapped to one outcome of a test, as in LOINC:2345-7#high, is a finding and not the test.
        test = None if "#" in text or system_of(code) in ICD_SYSTEMS + DRUG_SYSTEMS else parse_code(text)
        if test and system_of(test) == LOINC:
            tests.setdefault(code, set()).add(test)
    return {code: min(found) for code, found in sorted(tests.items()) if len(found) == 1}


def lineage(code: str) -> Iterator[str]:
    """A code and then, for ICD, each of its parents up to the category: 250.00, 250.0, 250."""
    yield code
    system, _, text = code.partition(":")
    if system not in ICD_SYSTEMS or not (_ICD9 if system == ICD9CM else _ICD10).fullmatch(text):
        return
    # NHANES appends P for "taken to prevent". In ICD-10-CM itself P is only a seventh character.
    if text.endswith("P") and len(text) < 8:
        return
    while "." in text:
        text = text[:-1].rstrip(".")
        yield f"{system}:{text}"


def nearest_listed(code: str, listed: Container[str]) -> str | None:
    """The code itself if it is listed, else its nearest listed parent."""
    return next((candidate for candidate in lineage(code) if candidate in listed), None)
