"""From a trait's term in EFO, Mondo or Orphanet to Disease nodes and CCS groups."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from pathlib import Path

from psev.core.codes import ICD9CM, ICD10CM, code_curie
from psev.core.graph import Node
from psev.core.identifiers import DISEASE
from psev.loaders.graph.primekg import grouped_diseases
from psev.loaders.gwas.ccs import Ccs
from psev.loaders.gwas.files import read_vocabulary
from psev.loaders.mapping.icd.corrections import NOT_SUBTYPES
from psev.loaders.tables import Reader

# A term whose codes lie in more groups is wider than any of them.
_MOST_GROUPS = 3
# Higher up come terms such as `disease`, whose "unspecified" codes are in no group of their subtypes.
_SELF_AND_PARENTS = 2
# Measurements cite codes too: body mass index has V85.
_CONDITIONS = ("DOID:", "MONDO:", "HP:", "Orphanet:")

# A cross-reference need not be exact: of several into one vocabulary, some are to narrower terms.
_SAME = """
    WITH cited AS (
        SELECT DISTINCT replace(term, 'ORDO:', 'Orphanet:') AS term, other FROM {efo_references}
        WHERE regexp_matches(other, '^(DOID|MONDO|EFO|Orphanet):') AND term != other)
    SELECT term, other FROM cited QUALIFY count(*) OVER (PARTITION BY term, split_part(other, ':', 1)) = 1
    UNION SELECT other, term FROM cited WHERE term ^@ 'MONDO:' AND regexp_matches(other, '^(EFO|Orphanet):')
    UNION SELECT unnest([term, other]), unnest([other, term]) FROM (FROM {mondo_doid} UNION FROM {mondo_efo})
    WHERE NOT label ^@ 'obsolete'"""
_PARENTS = """
    SELECT term, parent FROM {efo_parents} WHERE regexp_matches(term, '^(EFO|MONDO):')
    UNION SELECT child.term, above.term FROM {do_terms} child JOIN {do_terms} above ON above.label = child.parent"""
_CODES = """
    SELECT replace(term, 'ORDO:', 'Orphanet:'), other FROM (FROM {efo_references} UNION ALL FROM {do_references})
    WHERE regexp_full_match(other, 'ICD(9(CM)?:([EV]\\d\\d+|\\d{{3}})|10(CM)?:\\w{{3}})(\\.\\w+)?')"""
_LABELS = "SELECT lower(label), term FROM {do_terms}"


class Ontology:
    def __init__(self, reader: Reader, sources: Path, nodes: Sequence[Node], ccs: Ccs) -> None:
        names = ("efo_references", "efo_parents", "do_terms", "do_references", "mondo_doid", "mondo_efo")
        tables = {name: read_vocabulary(reader, sources, name) for name in names}

        def lists(query: str) -> dict[str, list[str]]:
            grouped = f"SELECT key, list(value) FROM ({query.format(**tables)}) AS pairs(key, value) GROUP BY key"
            return dict(reader.db.execute(grouped).fetchall())

        self._same, self._parents, self._codes, self._labelled = map(lists, (_SAME, _PARENTS, _CODES, _LABELS))
        self._ccs = ccs
        self._not_subtypes = {term for name in NOT_SUBTYPES for term in self._labelled.get(name.lower(), ())}
        self._nodes: dict[str, list[str]] = defaultdict(list)
        for node in nodes:
            if node.type == DISEASE:
                for term in (node.id, *grouped_diseases(node.id)):
                    self._nodes[term].append(node.id)
                self._labelled.setdefault(node.name.lower(), [node.id])

    def term_named(self, name: str) -> str | None:
        return min(self._labelled.get(name.lower(), ()), default=None)

    def diseases(self, term: str) -> set[str]:
        """The term's own Disease node, else the nearest of which it is a subtype."""
        near = islice(self._levels(term, strict=False), _SELF_AND_PARENTS)
        for level in chain(self._levels(term, strict=True), near):
            if found := {node for each in level for node in self._nodes.get(each, ())}:
                return found
        return set()

    def groups(self, term: str) -> set[int]:
        """The CCS groups of the term's ICD codes, else of its parent disease's, else of its Disease node's."""
        own, *parents = islice(self._levels(term, strict=True), _SELF_AND_PARENTS)
        for level in (own, *map(_in_disease_ontology, parents)):
            if any(each.startswith(_CONDITIONS) for each in level) and (found := self._cited_groups(level)):
                return found if len(found) <= _MOST_GROUPS else set()
        found = self._cited_groups(self.diseases(term))
        return found if len(found) == 1 else set()

    def _cited_groups(self, same: set[str]) -> set[int]:
        for terms, system in product((_in_disease_ontology(same), same), (ICD9CM, ICD10CM)):
            cited = (code.partition(":") for each in terms for code in self._codes.get(each, ()))
            codes = {code_curie(system, text) for prefix, _, text in cited if system.startswith(prefix)}
            if found := {group for code in codes for group in self._ccs.groups_under(code)}:
                return found
        return set()

    def _levels(self, term: str, *, strict: bool) -> Iterator[set[str]]:
        """The term in every vocabulary, then its parents, then theirs. `strict` keeps to Disease Ontology's."""
        seen: set[str] = set()
        level = {term}
        while level:
            for _ in range(2):  # to Mondo, the hub, and from it
                level = level.union(*(self._same.get(each, ()) for each in level))
            level -= seen
            yield level
            if level & self._not_subtypes:
                return
            seen |= level
            below = (strict and _in_disease_ontology(level)) or level
            level = {parent for each in below for parent in self._parents.get(each, ())} - seen


def _in_disease_ontology(terms: set[str]) -> set[str]:
    """Its parents and codes are the stricter: in EFO, leukemia is a bone cancer."""
    return {term for term in terms if term.startswith("DOID:")}
