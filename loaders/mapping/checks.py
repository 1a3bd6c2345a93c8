"""Signs that an extract's codes were misread, which would otherwise give wrong results in silence."""

import re

from psev.core.codebook import CodeBook
from psev.core.codes import ICD9CM, ICD10CM, ICD_SYSTEMS, code_curie, nearest_listed, system_of
from psev.core.errors import InputError
from psev.loaders.ehr import Extract
from psev.loaders.ehr.spelling import Zeros


def check_icd_codes(extract: Extract, codebook: CodeBook) -> None:
    """`codebook` lists every ICD code."""
    for system, other in ((ICD9CM, ICD10CM), (ICD10CM, ICD9CM)):
        tallies = [tally for tally in extract.tallies if system_of(tally.code) == system]
        foreign = sum(
            tally.events
            for tally in tallies
            if not nearest_listed(tally.code, codebook.links)
            and code_curie(other, tally.code.partition(":")[2]) in codebook.links
        )
        if foreign > 0.05 * sum(tally.events for tally in tallies):
            raise InputError.at(
                extract.path,
                f"many of the codes read as {system} are not in it, but are {other} codes.",
                "Correct `system` under [[ehr]] in psev.toml. A table with both needs a `system` column.",
            )
    if extract.zeros:
        _check_zeros(extract, extract.zeros, codebook)


def _check_zeros(extract: Extract, zeros: Zeros, codebook: CodeBook) -> None:
    # V and E codes are text even to a spreadsheet.
    codes = [tally.code for tally in extract.tallies if re.fullmatch(rf"{ICD9CM}:[\d.]+", tally.code)]
    if zeros.are_dotted and _lost_trailing_zeros(codes, zeros, codebook):
        which, example = "trailing", "250 may be 250.00 (type 2 diabetes) or 250 (diabetes of any type)"
    elif _lost_leading_zeros(codes, zeros, codebook):
        which, example = "leading", "389 may be 038.9 (septicemia) or 389 (hearing loss)"
        example += '. Or they are procedures, such as 38.93, which need a system of their own: "ICD9PROC"'
    else:
        return
    raise InputError.at(
        extract.path,
        f"the ICD-9 codes have lost their {which} zeros, as in a spreadsheet, so they are ambiguous: {example}.",
        "Export the table again with the code column as text. If the codes are as you meant them, "
        "add check_zeros = false under [[ehr]] in psev.toml.",
    )


def _lost_leading_zeros(codes: list[str], zeros: Zeros, codebook: CodeBook) -> bool:
    """No code starts with a zero, yet some exist only with one; or, in a column of numbers, exist with one too."""
    if any(code.startswith(f"{ICD9CM}:0") for code in codes):
        return False
    is_suspect = zeros.were_numbers and not zeros.are_dotted and any("." in code for code in codes)
    numbers = (code.partition(":")[2].replace(".", "") for code in codes if is_suspect or code not in codebook.links)
    return any(
        code_curie(ICD9CM, padding + digits) in codebook.links
        for digits in numbers
        if digits.strip("0")
        for padding in ("0", "00")
    )


def _lost_trailing_zeros(codes: list[str], zeros: Zeros, codebook: CodeBook) -> bool:
    """No decimal ends in a zero, and a table of billable codes has others that are billable only with one."""
    if any("." in code and code.endswith("0") for code in codes):
        return False

    def longer(code: str, digits: str) -> str:
        return code + digits if "." in code else f"{code}.{digits}"

    def is_billable(code: str) -> bool:
        return code in codebook.links and not any(longer(code, digit) in codebook.links for digit in "0123456789")

    billable = list(filter(is_billable, codes))
    categories = [code for code in codes if code in codebook.links and not is_billable(code)]
    shortened = sum(is_billable(longer(code, "0")) or is_billable(longer(code, "00")) for code in categories)
    # People who type a few categories, such as 250 and 401, mean them.
    if shortened < 0.8 * len(categories):
        return False
    if zeros.were_numbers:
        return shortened > 0
    return shortened >= 2 and len(billable) >= 2 and any(code[-3] == "." for code in codes)


def has_icd_codes(extract: Extract) -> bool:
    return any(system_of(tally.code) in ICD_SYSTEMS for tally in extract.tallies)
