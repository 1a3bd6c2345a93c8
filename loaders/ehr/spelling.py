"""Codes as an extract writes them, to CURIEs; and what else the extract tells about each."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from psev.core.codes import (
    BMI,
    DRUG_NAME,
    ICD9CM,
    ICD10CM,
    ICD_SYSTEMS,
    LOINC,
    NDC,
    RXNORM,
    code_curie,
    parse_code,
    system_name,
    system_of,
)
from psev.core.identifiers import fold

EITHER_ICD = "ICD"
"""The system of codes that may be ICD-9-CM or ICD-10-CM."""
LAB_ITEM = "LABITEM"
"""The system of a laboratory's own tests, where they have no LOINC code."""
BMI_TEST = BMI.partition(":")[2]
FORMS = {LOINC: r"\d{1,6}-\d", NDC: r"\d{11}|\d{4,5}-\d{3,4}-\d\d?", RXNORM: r"\d{1,7}", DRUG_NAME: ".*[a-zA-Z]{3}.*"}
"""What each system's codes look like."""


@dataclass
class Zeros:
    """What the spelling of an extract's all-digit ICD-9 codes shows."""

    are_dotted: bool = False
    were_numbers: bool = False


class Spelling:
    def __init__(self) -> None:
        self.zeros = Zeros()
        self.people_with_name: Counter[str] = Counter()
        self._names: dict[str, Counter[str]] = defaultdict(Counter)
        self._aliases: dict[str, Counter[str]] = defaultdict(Counter)

    def note(self, curie: str, written: str, name: str | None, aliases: str | None, rows: int, people: int) -> None:
        """`aliases` are codes with their systems, separated by tabs."""
        if name:
            name = " ".join(name.split())
            self._names[curie][name] += rows
            self.people_with_name[name] = max(self.people_with_name[name], people)
        for alias in filter(None, map(parse_code, (aliases or "").split("\t"))):
            if alias != curie:
                self._aliases[curie][alias] += rows
        if system_of(curie) == ICD9CM and (dotted := re.fullmatch(r"(\d{1,3})[.,]\d\d?", written)):
            self.zeros.are_dotted = True
            self.zeros.were_numbers |= len(dotted[1]) < 3

    def names(self) -> dict[str, tuple[str, ...]]:
        return _commonest_first(self._names)

    def aliases(self) -> dict[str, tuple[str, ...]]:
        return _commonest_first(self._aliases)


def _commonest_first(counts: dict[str, Counter[str]]) -> dict[str, tuple[str, ...]]:
    return {code: tuple(sorted(seen, key=lambda text: (-seen[text], text))) for code, seen in counts.items()}


def readings(system: str | None, code: str) -> list[str]:
    """The CURIEs that a cell may stand for: one, unless its system is missing or is `EITHER_ICD`."""
    own = parse_code(code) if re.match(r"[A-Za-z][\w -]*:", code) else None
    if system is None:
        return [own] if own else []
    system = system_name(system)
    if own and system_of(own) in (system, *ICD_SYSTEMS):
        return [own]
    if system == EITHER_ICD:
        return [curie for each in (ICD9CM, ICD10CM) if (curie := code_curie(each, code)) in _icd_codes()]
    return [unicodedata.normalize("NFC", code_curie(without_colons(system), " ".join(code.split())))]


def is_snomed(text: str) -> bool:
    """Whether it has the form of a SNOMED CT concept's id: a partition of 00 or 10, then Verhoeff's check digit."""
    if not re.fullmatch(r"[1-9][0-9]{2,14}[01]0[0-9]", text):
        return False
    # The digits are symmetries of a pentagon, each permuted once per place. Their product is the identity.
    turn, is_flipped = 0, False
    for place, digit in enumerate(map(int, reversed(text))):
        for _ in range(place % 8):
            digit = int("1576283094"[digit])
        turn, is_flipped = (turn + (-digit if is_flipped else digit)) % 5, is_flipped != (digit > 4)
    return not (turn or is_flipped)


def without_colons(system: str) -> str:
    """A local system may be named by a URL, whose colon would end a CURIE's prefix."""
    return fold(system).upper() if ":" in system else system


@cache
def _icd_codes() -> frozenset[str]:
    # The mapping package imports this one.
    from psev.loaders.mapping.icd.catalog import read_catalog

    return frozenset(read_catalog({}).codes)
