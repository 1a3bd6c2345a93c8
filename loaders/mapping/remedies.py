"""What to tell a user whose records mostly reach no node."""

from collections import Counter
from collections.abc import Sequence

from psev.core.codebook import NORMAL, UNJUDGED, CodeBook
from psev.core.codes import Domain, domain_of
from psev.loaders.ehr import Extract

_SSSOM = "an SSSOM file in `files` under [mapping]"
_ADVICE: dict[Domain, str] = {
    "diagnosis": "Most diagnoses reach no node. History, screening and social findings never do. For the rest, set "
    "`omop` under [mapping] to a folder with OMOP's CONCEPT, CONCEPT_RELATIONSHIP and CONCEPT_ANCESTOR tables, or "
    f"`umls` to MRCONSO.RRF, or link them in {_SSSOM}.",
    "drug": "Most drugs reach no Compound. Product codes need their ingredients: set `omop` under [mapping] to a "
    "folder with OMOP's CONCEPT, CONCEPT_RELATIONSHIP and either CONCEPT_ANCESTOR or DRUG_STRENGTH, or export the "
    'drugs by name with system = "DRUG".',
    "lab": "Most abnormal results reach no node. They need a LOINC code and a direction: export the tests' LOINC "
    f"codes with `low` and `high` or a high or low `flag`, or link local codes in {_SSSOM}.",
    "other": "Most codes outside the known systems reach no node. Check `system` under [[ehr]]. For OMOP concept "
    f"ids set `omop` under [mapping] to a folder with the CONCEPT table; link local codes in {_SSSOM}.",
}
_NO_BUILTIN = (
    "The built-in mapping was not used: it needs `builtin = true` under [mapping], and the files that `psev fetch` "
    "puts in the sources folder."
)


def advice(extracts: Sequence[Extract], codebook: CodeBook) -> list[str]:
    """A remedy for each domain in which most events reach no node. It holds no count and no code."""
    surplus: Counter[Domain] = Counter()
    for code, outcome, events in (tally for extract in extracts for tally in extract.tallies):
        if outcome not in (NORMAL, UNJUDGED):
            surplus[domain_of(code, outcome)] += -events if codebook.nodes_of(code, outcome) else events
    lacking = [domain for domain in _ADVICE if surplus[domain] > 0]
    notes = [_ADVICE[domain] for domain in lacking]
    is_own = (link.route.startswith("sssom:") for links in codebook.links.values() for link in links)
    return [*notes, _NO_BUILTIN] if set(lacking) - {"other"} and all(is_own) else notes
