"""What to tell a user whose records mostly reach no node."""

from collections import Counter
from collections.abc import Sequence

from psev.core.codebook import NORMAL, OWN_ROUTE, UNJUDGED, CodeBook
from psev.core.codes import OMOP, domain_of, system_of
from psev.loaders.ehr import Extract

_SSSOM = "an SSSOM file in `files` under [mapping]"
_ADVICE = {
    "diagnosis": "Most diagnoses reach no node. History, screening and social findings never do. For the rest, set "
    "`omop` under [mapping] to a folder with OMOP's CONCEPT, CONCEPT_RELATIONSHIP and CONCEPT_ANCESTOR tables, or "
    f"`umls` to MRCONSO.RRF, or link them in {_SSSOM}.",
    "drug": "Most drugs reach no Compound. Product codes, such as NDCs, need their ingredients: set `omop` under "
    "[mapping] to a folder with OMOP's CONCEPT, CONCEPT_RELATIONSHIP and either CONCEPT_ANCESTOR or DRUG_STRENGTH, or "
    "export each drug's name with its code.",
    "lab": "Most abnormal results reach no node. They need a LOINC code and a direction: export them with a range or "
    f"a high or low flag, and link local tests to their LOINC codes in {_SSSOM}.",
    OMOP: "Most OMOP concept ids reach no node, as they need their codes and names: set `omop` under [mapping] to a "
    "folder with OMOP's CONCEPT table, such as an Athena download.",
    "other": "Most local codes reach no node. `psev coverage` lists them; link them to nodes or to standard codes in "
    f"{_SSSOM}. If they are standard codes already, name their `system` under [[ehr]].",
}
_NO_BUILTIN = (
    "The built-in mapping was not used: it needs `builtin = true` under [mapping], and the files that `psev fetch` "
    "puts in the sources folder."
)


def advice(extracts: Sequence[Extract], codebook: CodeBook) -> list[str]:
    """A remedy for each kind of code of which most events reach no node. It holds no count and no code."""
    surplus: Counter[str] = Counter()
    for code, outcome, events in (tally for extract in extracts for tally in extract.tallies):
        if outcome not in (NORMAL, UNJUDGED):
            kind = OMOP if system_of(code) == OMOP else domain_of(code, outcome)
            surplus[kind] += -events if codebook.nodes_of(code, outcome) else events
    lacking = [kind for kind in _ADVICE if surplus[kind] > 0]
    notes = [_ADVICE[kind] for kind in lacking]
    is_own = (link.route.startswith(OWN_ROUTE) for links in codebook.links.values() for link in links)
    return [*notes, _NO_BUILTIN] if set(lacking) - {OMOP, "other"} and all(is_own) else notes
