"""One FHIR resource to rows of text."""

from collections.abc import Iterator, Mapping
from typing import Any

from psev.core.codes import DRUG_NAME, ICD9CM, ICD10CM, LOINC, system_name
from psev.loaders.ehr.spelling import without_colons

Json = Mapping[str, Any]
Row = dict[str, str | None]

CODED = ("system", "code", "description", "aliases")
FIELDS = (
    *("kind", "id", "person", "visit", "time", "sex", "medication", "left_out"),
    *("value", "unit", "low", "high", "flag", *CODED),
)

_SYSTEMS = {
    "urn:oid:2.16.840.1.113883.6.90": ICD10CM,
    "urn:oid:2.16.840.1.113883.6.103": ICD9CM,
    "urn:oid:2.16.840.1.113883.6.96": "SNOMED",
    "urn:oid:2.16.840.1.113883.6.88": "RXNORM",
    "urn:oid:2.16.840.1.113883.6.1": LOINC,
}
_PREFERRED = (ICD10CM, ICD9CM, "ICD10WHO", "RXNORM", LOINC, "SNOMED", "NDC", "UNII")
_DRUG_EVENTS = ("MedicationRequest", "MedicationStatement", "MedicationAdministration", "MedicationDispense")
_VOID = ("refuted", "entered-in-error", "cancelled", "not-done", "not-taken", "declined", "draft")
_TIMES = (
    *("onsetDateTime", "onsetPeriod", "effectiveDateTime", "effectiveInstant", "effectivePeriod"),
    *("recordedDate", "authoredOn", "whenHandedOver", "dateAsserted", "issued"),
)


def rows_of(resource: Json, ids: Mapping[str, str], url: str | None = None) -> Iterator[Row]:
    """`ids` gives the id behind each URL of the bundle that holds the resource."""
    kind = resource.get("resourceType")
    own = {"kind": kind, "id": resource.get("id") or _id(url, {})}
    rows: list[Mapping[str, Any]] = []
    if kind == "Bundle":
        entries = [entry for entry in resource.get("entry") or [] if entry.get("resource")]
        ids = {entry.get("fullUrl"): entry["resource"].get("id") for entry in entries}
        for entry in entries:
            yield from rows_of(entry["resource"], ids, entry.get("fullUrl"))
    elif kind == "Patient":
        rows = [{"time": resource.get("birthDate"), "sex": resource.get("gender")}]
    elif kind == "Medication":
        rows = [_coded(resource.get("code"), DRUG_NAME)]
    elif kind == "Condition":
        rows = [_event(resource, ids) | _coded(resource.get("code"), "TEXT")]
    elif kind in _DRUG_EVENTS:
        rows = [_event(resource, ids) | _drug(resource, ids)]
    elif kind == "Observation":
        components = resource.get("component") or []
        is_panel = components and not any(key.startswith("value") for key in resource)
        rows = [_event(resource, ids) | _result(part) for part in (components if is_panel else [resource, *components])]
    for row in rows:
        yield {field: None if cell is None else str(cell) for field, cell in {**own, **row}.items()}


def _event(resource: Json, ids: Mapping[str, str]) -> Row:
    verification = resource.get("verificationStatus") or {}
    states = [verification] if isinstance(verification, str) else [each.get("code") for each in _codings(verification)]
    states += [resource.get("status"), "not-done" if resource.get("doNotPerform") else None]
    void = next((state for state in states if state in _VOID), None)
    time = next(filter(None, map(resource.get, _TIMES)), None)
    subject, visit = resource.get("subject") or {}, resource.get("encounter") or resource.get("context") or {}
    return {
        "person": _id(subject.get("reference"), ids),
        "visit": _id(visit.get("reference"), ids),
        "time": time.get("start") if isinstance(time, dict) else time,
        "left_out": f"{resource['resourceType']} resources marked {void}" if void else None,
    }


def _id(reference: str | None, ids: Mapping[str, str]) -> str | None:
    if not reference:
        return None
    return ids.get(reference) or reference.partition("/_history")[0].rpartition("/")[2].removeprefix("urn:uuid:")


def _codings(concept: Json | None) -> list[Json]:
    return [coding for coding in (concept or {}).get("coding") or [] if coding.get("code")]


def _coded(concept: Json | None, system_of_text: str) -> Row:
    """The coding that the mapping knows best. The others are its aliases."""
    codings = [(_system(coding.get("system") or "LOCAL"), coding) for coding in _codings(concept)]
    text = (concept or {}).get("text")
    if not codings:
        return {"system": system_of_text, "code": text, "description": text}
    system, best = min(codings, key=lambda pair: (*_PREFERRED, pair[0]).index(pair[0]))
    aliases = "\t".join(f"{other}:{coding['code']}" for other, coding in codings)
    return {"system": system, "code": best["code"], "description": best.get("display") or text, "aliases": aliases}


def _system(url: str) -> str:
    return _SYSTEMS.get(url) or without_colons(system_name(url))


def _drug(resource: Json, ids: Mapping[str, str]) -> Row:
    link = resource.get("medicationReference")
    if not link:
        return _coded(resource.get("medicationCodeableConcept"), DRUG_NAME)
    for inner in resource.get("contained") or []:
        if link.get("reference") == f"#{inner.get('id')}":
            return _coded(inner.get("code"), DRUG_NAME)
    return _coded({"text": link.get("display")}, DRUG_NAME) | {"medication": _id(link.get("reference"), ids)}


def _result(part: Json) -> Row:
    quantity = part.get("valueQuantity") or {}
    if quantity.get("value") is not None:
        value = f"{quantity.get('comparator') or ''}{quantity['value']}"
    else:
        answer = _coded(part.get("valueCodeableConcept"), "")["description"]
        value = part.get("valueInteger", part.get("valueString", answer))
    # A range with another type is a target or a therapeutic one. Of several, none is known to be this patient's.
    ranges = [
        each
        for each in part.get("referenceRange") or []
        if all(coding["code"] == "normal" for coding in _codings(each.get("type")))
    ]
    limits = ranges[0] if len(ranges) == 1 else {}
    flags = [coding["code"] for concept in part.get("interpretation") or [] for coding in _codings(concept)]
    return _coded(part.get("code"), "TEXT") | {
        "value": value,
        "unit": quantity.get("code") or quantity.get("unit"),
        "low": (limits.get("low") or {}).get("value"),
        "high": (limits.get("high") or {}).get("value"),
        "flag": next(iter(flags), None),
    }
