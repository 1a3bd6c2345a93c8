"""A name as a set of words, so that `Cardiac failure congestive` is `Congestive heart failure`."""

import re
from functools import cache

Words = frozenset[str]

_WORD = re.compile(r"[^\W_]+")
_FILLER = frozenset({"", "of", "the", "nos", "nec", "nonspecific", "unspecified", "specified", "other", "s"})
_SAME = {
    "abnormality": "abnormal",
    "calculi": "calculus",
    "cardiac": "heart",
    "convulsion": "seizure",
    "disorder": "disease",
    "dysrhythmia": "arrhythmia",
    "gastric": "stomach",
    "hepatic": "liver",
    "ii": "2",
    "iii": "3",
    "i": "1",
    "iv": "4",
    "pulmonary": "lung",
    "renal": "kidney",
    "septicemia": "sepsis",
    "tumor": "neoplasm",
    "tumour": "neoplasm",
}
_ROOT_LENGTH = 7
_MALIGNANT_NEOPLASM = frozenset({"malignant", "neoplasm"})


def words_of(name: str) -> Words:
    """Without case, order, plurals, British spellings and words such as `unspecified`."""
    words = frozenset(map(_stem, _WORD.findall(name.lower()))) - {""}
    return words - _MALIGNANT_NEOPLASM | {"cancer"} if words >= _MALIGNANT_NEOPLASM else words


def spells_out(words: Words, name: Words) -> bool:
    """Whether `words` has every word of `name`, whatever its ending: `degenerative` is `degeneration`."""
    return bool(name) and {word[:_ROOT_LENGTH] for word in name} <= {word[:_ROOT_LENGTH] for word in words}


@cache
def _stem(word: str) -> str:
    if word in _FILLER:
        return ""
    word = word.replace("ae", "e").replace("oe", "e")
    if len(word) > 4 and word.endswith("ies"):
        word = word[:-3] + "y"
    elif len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    return _SAME.get(word, word)
