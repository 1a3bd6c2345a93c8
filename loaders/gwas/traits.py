"""Which of a study's traits an association is with, and whether that is the risk of a disease."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

import duckdb
import pyarrow as pa

from psev.loaders.gwas.ontology import Ontology
from psev.loaders.mapping.icd.words import Words, words_of

_TERM = re.compile(r"([A-Za-z]+)[_:](\d+)\s*(?:,|$)")
# Studies of these are filed under a disease, but do not compare people who have it with people who do not.
_NOT_RISK = re.compile(
    r"\b(respon[sd]\w*|survival|mortality|prognosis|progression|recurrence|relapse|remission|outcomes?|severity"
    r"|treatment|therapy|toxicity|clearance|decline|age (at|of)|time to|interaction|pleiotropy|case-only"
    r"|(bio)?markers?|levels?|traits?|phenotypes?|density|thickness|size|count|score|status|\w*antibod\w+|cytopenia)\b",
    re.IGNORECASE,
)
_TWO_KINDS_OF_CASE = re.compile(r"\b(vs|versus)\b(?!.*\b(control|healthy|unaffected|normal))", re.IGNORECASE)
_SHORTEST_INITIALS = 3  # EA and AA are ancestries

# The 2015 layout repeats an association for each trait of its study; the current one lists them in a cell.
_ANALYSES = """
    SELECT analysis, any_value(trait), coalesce(any_value(qualifier), ''),
        list(DISTINCT [coalesce(terms, ''), coalesce(names, '')]), count(DISTINCT (variant, locus))
    FROM gwas_hits GROUP BY analysis"""
_SCHEMA = pa.schema(
    {
        "analysis": pa.int64(),
        "term": pa.string(),
        "term_name": pa.string(),
        "diseases": pa.list_(pa.string()),
        "ccs": pa.list_(pa.int64()),
    }
)


class Term(NamedTuple):
    id: str
    name: str


def link_traits(db: duckdb.DuckDBPyConnection, ontology: Ontology) -> list[str]:
    """Makes the DuckDB table `gwas_traits`, with a row for each analysis in `gwas_hits`. Returns notes."""
    diseases_of, groups_of = cache(ontology.diseases), cache(ontology.groups)
    rows = []
    unlinked: Counter[str] = Counter()
    total = 0
    for analysis, trait, qualifier, cells, associations in db.execute(_ANALYSES).fetchall():
        terms = sorted({term for uris, names in cells for term in _terms(uris, names)})
        meant = _meant(terms, trait, qualifier)
        ids = [term.id for term in meant]
        # The Catalog files some studies under a wider term than their own, and a few under a wrong one.
        if (named := ontology.term_named(trait)) and (diseases_of(named) or not any(map(diseases_of, ids))):
            ids = [named]
        diseases: set[str] = set()
        groups: set[int] = set()
        if ids and _is_risk(trait, qualifier, meant):
            # An association with one of several traits tells only of what they all are.
            diseases, groups = set.intersection(*map(diseases_of, ids)), set.intersection(*map(groups_of, ids))
            reason = "are with one of several traits" if len(ids) > 1 else "are with a trait that is no Disease node"
        else:
            reason = "are with a measurement, a response or a course" if ids else "have no ontology term"
        total += associations
        if not diseases:
            unlinked[reason] += associations
        term, name = meant[0] if len(meant) == 1 else (None, None)
        rows.append(dict(zip(_SCHEMA.names, (analysis, term, name, sorted(diseases), sorted(groups)), strict=True)))
    db.register("gwas_traits", pa.Table.from_pylist(rows, _SCHEMA))
    reasons = "".join(f"; {count:,} {reason}" for reason, count in sorted(unlinked.items(), reverse=True))
    return [f"of {total:,} associations, {total - unlinked.total():,} reach a disease{reasons}."]


@cache
def _terms(uris: str, names: str) -> list[Term]:
    ids = [f"{prefix}:{number}" for prefix, number in _TERM.findall(uris)]
    # A name may itself hold a comma, and then none can be matched to its term.
    parts = [names] if len(ids) == 1 else names.split(",")
    return [Term(id, parts[index].strip() if len(parts) == len(ids) else "") for index, id in enumerate(ids)]


def _meant(terms: list[Term], trait: str, qualifier: str) -> list[Term]:
    """The one term that the trait or the row's qualifier names, else all of them."""
    if len(terms) < 2:
        return terms
    by_trait = [term for term in terms if _words(term.name) == _words(trait.partition(" in ")[0])]
    parts = re.findall(r"[^(),]+", qualifier)
    by_qualifier = [term for term in terms if any(_is_called(term, part.strip()) for part in parts)]
    return next((found for found in (by_trait, by_qualifier) if len(found) == 1), terms)


def _is_called(term: Term, text: str) -> bool:
    initials = "".join(re.findall(r"\b\w", term.name)).upper()
    is_short_for = len(text) >= _SHORTEST_INITIALS and initials.startswith(text)
    return is_short_for or (bool(_words(text)) and _words(text) == _words(term.name))


def _is_risk(trait: str, qualifier: str, terms: list[Term]) -> bool:
    names = " ".join(term.name for term in terms).lower()
    if any(found[0].lower() not in names for found in _NOT_RISK.finditer(trait)):
        return False
    if _TWO_KINDS_OF_CASE.search(trait) or _TWO_KINDS_OF_CASE.search(qualifier):
        return False
    # In "lesions in Kawasaki disease" the disease is only the background.
    studied, has_background, background = trait.partition(" in ")
    return not has_background or len(_words(studied) & _words(names)) > len(_words(background) & _words(names))


@cache
def _words(name: str) -> Words:
    return words_of(name.lower().replace("carcinoma", "cancer")) - {"measurement", "disease"}
