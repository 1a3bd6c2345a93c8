"""Signs that an extract's codes were misread, which would otherwise give wrong results in silence."""

from psev.core.codebook import CodeBook
from psev.core.codes import ICD9CM, ICD10CM, ICD_SYSTEMS, code_curie, nearest_listed, system_of
from psev.core.errors import InputError
from psev.loaders.ehr import Extract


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
    if _lost_leading_zeros([tally.code for tally in extract.tallies], codebook):
        raise InputError.at(
            extract.path,
            "the ICD-9 codes have lost their leading zeros, as in a spreadsheet, so they are ambiguous: "
            "389 may be 038.9 (septicemia) or 389 (hearing loss).",
            "Export the table again with the code column as text.",
        )


def _lost_leading_zeros(codes: list[str], codebook: CodeBook) -> bool:
    """No code starts with a zero, yet some exist only with one."""
    icd9 = [code for code in codes if system_of(code) == ICD9CM]
    if any(code.startswith(f"{ICD9CM}:0") for code in icd9):
        return False
    unlisted = (code.partition(":")[2].replace(".", "") for code in icd9 if code not in codebook.links)
    return any(
        code_curie(ICD9CM, zeros + digits) in codebook.links
        for digits in unlisted
        if digits.isdigit() and digits.strip("0")
        for zeros in ("0", "00")
    )


def has_icd_codes(extract: Extract) -> bool:
    return any(system_of(tally.code) in ICD_SYSTEMS for tally in extract.tallies)
