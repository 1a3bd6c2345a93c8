import json

import pytest

from psev.core.errors import InputError

SNOMED, ICD10 = "http://snomed.info/sct", "http://hl7.org/fhir/sid/icd-10-cm"


def concept(*codings):
    return {"coding": [{"system": system, "code": code, "display": f"Name of {code}"} for system, code in codings]}


def resources(subject):
    def about(kind, **fields):
        return {"resourceType": kind, "subject": {"reference": subject}, **fields}

    diabetes = concept((SNOMED, "44054006"), (ICD10, "E11.9"))
    systolic = {
        "code": concept(("http://loinc.org", "8480-6")),
        "valueQuantity": {"value": 150, "code": "mm[Hg]"},
        "referenceRange": [{"high": {"value": 130}}],
    }
    diastolic = {"code": concept(("http://loinc.org", "8462-4")), "interpretation": [concept(("flags", "L"))]}
    return [
        {"resourceType": "Patient", "id": "p", "gender": "female", "birthDate": "1980"},
        *[about("Condition", id="c", code=diabetes, onsetDateTime="2020-01-01T01:00:00+01:00")] * 2,
        about("Condition", code=diabetes, verificationStatus=concept(("states", "refuted"))),
        about("Condition", code=diabetes, verificationStatus=concept(("states", "entered-in-error"))),
        about("Condition", code=concept(("http://example.org/codes", "x1"))),
        about("MedicationRequest", medicationReference={"reference": "Medication/m"}),
        about("MedicationStatement", medicationCodeableConcept={"text": "Aspirin"}),
        about("Observation", code=concept(("http://loinc.org", "85354-9")), component=[systolic, diastolic]),
        {"resourceType": "Medication", "id": "m", "code": concept(("http://hl7.org/fhir/sid/ndc", "0087-6060-05"))},
    ]


def as_bundle():
    patient, *others = resources("urn:uuid:other")
    entries = [{"fullUrl": "urn:uuid:other", "resource": patient}, *({"resource": each} for each in others)]
    return {"one.json": "\ufeff" + json.dumps({"resourceType": "Bundle", "entry": entries}, indent=1)}


@pytest.mark.parametrize(
    "files", [as_bundle(), {"all.ndjson": "\r\n\n".join(map(json.dumps, resources("Patient/p/_history/2")))}]
)
def test_bundles_and_bulk_files_give_the_same_events(read, folder, files):
    assert sorted(read(folder(files), "code, outcome, age, person, sex", format="fhir")) == [
        (*event, "p", "female")
        for event in (
            ("DRUG:ASPIRIN", "", None),
            ("HTTPEXAMPLEORGCODES:X1", "", None),
            ("ICD10CM:E11.9", "", 40),
            ("LOINC:8462-4", "low", None),
            ("LOINC:8480-6", "high", None),
            ("NDC:00087606005", "", None),
        )
    ]
    assert read.left_out == [(f"Condition resources marked {why}", 1, None) for why in ("refuted", "entered-in-error")]
    assert read.extract.aliases == {"ICD10CM:E11.9": ("SNOMED:44054006",)}
    assert read.extract.names["ICD10CM:E11.9"] == ("Name of E11.9",)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("SECRET.json", '{"resourceType": "SECRET', "JSON file 1 .*not JSON"),
        ("SECRET.json", "[" * 100_000, "not JSON"),
        ("a.ndjson", '{}\n{"resourceType": "Condition", "code": "SECRET"}', "a.ndjson, row 2: .*shape"),
        ("a.ndjson", '{"resourceType": "Patient", "id": "SECRET"}', "no row has both"),
    ],
    ids=["cut", "deep", "shape", "empty"],
)
def test_bad_json_is_placed_without_naming_the_patient(read, folder, name, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(folder({name: content}), format="fhir")
    assert "SECRET" not in str(error.value)


@pytest.mark.parametrize(("name", "counts"), [("fhir-bulk", (555, 1745)), ("fhir-bundles", (82, 61))])
def test_the_samples_lose_no_condition_or_prescription(read, sources, name, counts):
    events = read(sources / "ehr" / name, "split_part(code, ':', 1), age >= 0 AND sex IS NOT NULL", format="fhir")
    assert (events.count(("SNOMED", True)), events.count(("RXNORM", True))) == counts
