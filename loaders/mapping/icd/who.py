"""WHO's ICD-10, which shares most of its three- and four-character codes with ICD-10-CM."""

import re
from collections.abc import Callable

from psev.core.codebook import MODEL_WRITTEN, CodeBook, Link
from psev.core.codes import ICD10CM, ICD10WHO

_SHARED = re.compile(rf"{ICD10CM}:([A-R]\d\d(\.\d)?|[S-Z]\d\d)")

# Model-written. ICD-10-CM lacks these codes or means more by them. Each has the condition that it does imply, if any.
_OWN_MEANINGS = {
    "A09 A09.9 C22.3 F17 F32.9 F53.0 F53.1 G04.1 G37.0 I08 I08.0 I08.1 I08.2 I08.3 I08.8 I08.9 K55.3": "",
    "L51.1 M62.0 M70.3 N10 N48.1 O13 R63.6 R65 R65.1 R65.2": "",
    "A16": "tuberculosis",
    "B21 B22 B24": "acquired immunodeficiency syndrome",
    "C22.9": "liver cancer",
    "C97": "cancer",
    "E10.0 E10.1": "type 1 diabetes mellitus",
    "E11.0 E11.1": "type 2 diabetes mellitus",
    "E12 E13.0 E13.1 E14": "diabetes mellitus",
    "E66": "obesity",
    "F00": "Alzheimer's disease with dementia",
    "F10.0": "alcohol intoxication",
    "F17.2": "nicotine dependence",
    "G40.5 G40.6 G40.7": "epilepsy",
    "G41": "status epilepticus",
    "I12 I13": "hypertension",
    "I12.0 I13.1": "hypertension with kidney failure",
    "I12.9 I13.9": "hypertension",
    "I13.0": "hypertension with heart failure",
    "I13.2": "hypertension with heart failure with kidney failure",
    "I50.0": "congestive heart failure",
    "I64": "stroke",
    "I84": "hemorrhoids",
    "J46": "asthma",
    "K58.1 K58.2": "irritable bowel syndrome",
    "M82": "osteoporosis",
    "N39.1 N39.2": "proteinuria",
    "R02": "gangrene",
    "R57.2": "septic shock",
    "R95": "sudden infant death syndrome",
}


def as_modification(code: str) -> str:
    """The ICD-10-CM code that is spelled like a WHO code. Any other code stays as it is."""
    return code.replace(f"{ICD10WHO}:", f"{ICD10CM}:", 1)


def who_codebook(modifications: CodeBook, named: Callable[[str], tuple[Link, ...]]) -> CodeBook:
    """Injuries are subdivided differently, so there only the categories are borrowed."""
    book = CodeBook()
    for code, links in modifications.links.items():
        if shared := _SHARED.fullmatch(code):
            who = f"{ICD10WHO}:{shared[1]}"
            book.links[who] = tuple(Link(link.node, f"icd10cm>{link.route}") for link in links)
            if code in modifications.descriptions:
                book.descriptions[who] = modifications.descriptions[code]
    for codes, condition in _OWN_MEANINGS.items():
        for who in (f"{ICD10WHO}:{each}" for each in codes.split()):
            book.links[who] = tuple(Link(link.node, MODEL_WRITTEN) for link in named(condition))
            book.descriptions.pop(who, None)
    return book
