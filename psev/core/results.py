"""Lab results as people write them: the number, a sign such as > before it, and the unit."""

import math
import re
import unicodedata
from typing import NamedTuple

from psev.core.codebook import ABNORMAL, HIGH, LOW, NORMAL, UNJUDGED

BELOW, ABOVE = ("<", "≤"), (">", "≥")
_COMPARATORS = {"<=": "≤", ">=": "≥"} | {sign: sign for sign in (*BELOW, *ABOVE)}
_TO_ASCII = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{FULLWIDTH FULL STOP}": "."} | {0xFF10 + digit: str(digit) for digit in range(10)}
)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\s'](?=\d{3})")
_NUMBER_THEN_UNIT = re.compile(r"([-+]?[0-9.,]+(?:[eE][-+]?[0-9]+)?)(?:\s*[%a-zA-Zµμ°].*)?")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}


class Result(NamedTuple):
    number: float | None
    comparator: str | None = None
    """One of `BELOW` and `ABOVE`, if the number is only a limit of the result."""


def read_number(text: str, decimal: str) -> float | None:
    """With a decimal point or comma, grouped in thousands, or followed by a unit."""
    parts = _NUMBER_THEN_UNIT.fullmatch(_SPACED_THOUSANDS.sub("", text.translate(_TO_ASCII)))
    if parts is None:
        return None
    digits = parts[1]
    if _GROUPED[decimal].fullmatch(digits):
        digits = digits.replace("," if decimal == "." else ".", "")
    try:
        number = float(digits.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def read_result(text: str, decimal: str) -> Result:
    """A number, or a limit such as `>14` or `<= 0,01`."""
    comparator = _COMPARATORS.get(text[:2]) or _COMPARATORS.get(text[:1])
    number = read_number(text.lstrip("<>≤≥=").lstrip() if comparator else text, decimal)
    return Result(None) if number is None else Result(number, comparator)


def read_lone_result(text: str) -> Result:
    """Where no table shows the decimal mark. `1,234` could have either, and so is no number."""
    readings = {read_result(text.strip(), decimal) for decimal in (".," if "," in text else ".")} - {Result(None)}
    return readings.pop() if len(readings) == 1 else Result(None)


def outcome_of(result: Result, low: float | None, high: float | None, flag: str | None) -> str:
    """By the flag if that has a direction, else by the range. A load does the same in SQL, to every row."""
    number, comparator = result
    if flag and flag != ABNORMAL:
        return flag
    if number is None or (low is None and high is None):
        return flag or UNJUDGED
    if high is not None and (number >= high and comparator in ABOVE if comparator else number > high):
        return HIGH
    if low is not None and (number <= low and comparator in BELOW if comparator else number < low):
        return LOW
    return flag or (UNJUDGED if comparator else NORMAL)


def plain_unit(unit: str) -> str:
    """What two spellings of one unit share. Units are never converted."""
    return "".join(unicodedata.normalize("NFKC", unit).lower().replace("^", "").split())
