"""The chapter of an ICD code, under one short model-written name for both revisions."""

from bisect import bisect_right

from psev.core.codes import ICD9CM, ICD_SYSTEMS

# Each chapter's first categories in ICD-9-CM and in ICD-10.
_CHAPTERS = {
    "Infectious": ("001", "A00 U00"),
    "Neoplasms": ("140", "C00"),
    "Endocrine and metabolic": ("240", "E00"),
    "Blood and immune": ("280", "D50"),
    "Mental": ("290", "F00"),
    "Nervous system and senses": ("320", "G00"),
    "Circulatory": ("390", "I00"),
    "Respiratory": ("460", "J00"),
    "Digestive": ("520", "K00"),
    "Genitourinary": ("580", "N00"),
    "Pregnancy and birth": ("630 760", "O00"),
    "Skin": ("680", "L00"),
    "Musculoskeletal": ("710", "M00"),
    "Congenital": ("740", "Q00"),
    "Symptoms and signs": ("780", "R00"),
    "Injury and its causes": ("800 E000", "S00 V00"),
    "Health status and history": ("V01", "Z00"),
}
_ICD9, _ICD10 = (
    sorted((first, name) for name, firsts in _CHAPTERS.items() for first in firsts[revision].split())
    for revision in (0, 1)
)


def chapter_of(code: str) -> str | None:
    system, _, text = code.partition(":")
    firsts = _ICD9 if system == ICD9CM else _ICD10 if system in ICD_SYSTEMS else []
    place = bisect_right(firsts, text, key=lambda each: each[0])
    return firsts[place - 1][1] if place else None
