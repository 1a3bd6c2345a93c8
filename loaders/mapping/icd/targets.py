"""The nodes of one graph that a name or an ontology term stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from psev.core.graph import Node
from psev.core.identifiers import CONDITION_TYPES, DISEASE
from psev.loaders.mapping.icd.corrections import NOT_SUBTYPES, VAGUE_NAMES
from psev.loaders.mapping.icd.vocabulary import Vocabulary
from psev.loaders.mapping.icd.words import Words, words_of

NodeByType = dict[str, str]

_NO_NAME: Words = frozenset()
# The ontologies list as synonyms the titles of the wider ICD codes that a term is filed under.
_CODE_TITLE = re.compile(r"\b(other|and|or|NEC)\b|&", re.IGNORECASE)


class Targets:
    def __init__(self, vocabulary: Vocabulary, nodes: Sequence[Node]) -> None:
        self._vocabulary = vocabulary
        self._vague = {_NO_NAME, *map(words_of, VAGUE_NAMES)}
        self._not_subtypes = set(map(words_of, NOT_SUBTYPES))
        self._found_for_name: dict[Words, NodeByType] = {}
        self._found_for_term: dict[str, NodeByType] = {}

        self.types: dict[str, str] = {}
        self.node_names: dict[str, Words] = {}
        self._nodes_named: dict[Words, list[str]] = defaultdict(list)
        conditions = (node for node in nodes if node.type in CONDITION_TYPES and node.id not in vocabulary.qualifiers)
        # Of nodes with the same words the plainest comes first: `Insomnia`, then `Insomnia NEC`.
        for node in sorted(conditions, key=lambda node: (len(node.name), node.id)):
            self.types[node.id] = node.type
            self.node_names[node.id] = words_of(node.name)
            if self.node_names[node.id] not in self._vague:
                self._nodes_named[self.node_names[node.id]].append(node.id)

        self._labels = {term: words_of(label) for term, label in vocabulary.labels.items()}
        self._synonyms = {term: self._sound_synonyms(term) for term in vocabulary.synonyms}
        self._terms_labelled: dict[Words, list[str]] = defaultdict(list)
        for term, label in self._labels.items():
            self._terms_labelled[label].append(term)
        self._terms_also_called: dict[Words, list[str]] = defaultdict(list)
        for term, synonyms in self._synonyms.items():
            for synonym in synonyms:
                self._terms_also_called[synonym].append(term)

    def names_of(self, term: str) -> list[Words]:
        names = [self._labels.get(term, _NO_NAME), *self._synonyms.get(term, ())]
        return [name for name in names if name not in self._vague]

    def named(self, name: Words) -> NodeByType:
        """Nodes of that name, else those of the terms of that name."""
        if name not in self._found_for_name:
            self._found_for_name[name] = {} if name in self._vague else self._find_name(name)
        return self._found_for_name[name]

    def of_term(self, term: str) -> NodeByType:
        """The term's own nodes, and the nearest Disease of which it is a subtype."""
        if term not in self._found_for_term:
            self._found_for_term[term] = self._find_term(term)
        return self._found_for_term[term]

    def _sound_synonyms(self, term: str) -> list[Words]:
        label = self._labels.get(term, _NO_NAME)
        spelled_out = (name for name in self._vocabulary.synonyms[term] if not name.isupper())
        synonyms = [words_of(name) for name in spelled_out if not _CODE_TITLE.search(name)]
        # `Heart failure` is wider than `Congestive heart failure`. An HPO term that lumps once does so again.
        narrow_enough = [synonym for synonym in synonyms if not synonym < label]
        return [] if term.startswith("HP:") and narrow_enough != synonyms else narrow_enough

    def _find_name(self, name: Words) -> NodeByType:
        nodes = self._nodes_named.get(name, [])
        # A synonym that is another term's label is loose.
        terms = self._terms_labelled.get(name) or self._terms_also_called.get(name, [])
        found = (node for term in (*terms, *nodes) for node in self.of_term(term).values())
        return self._first_of_each_type([*nodes, *found])

    def _find_term(self, term: str) -> NodeByType:
        same = self._same_concept(term)
        labels = (self._labels.get(each, _NO_NAME) for each in same)
        namesakes = [node for label in labels for node in self._nodes_named.get(label, ())]
        return self._first_of_each_type([term, *namesakes, *same, *self._nearest_diseases(same)])

    def _same_concept(self, term: str) -> list[str]:
        equivalents = self._vocabulary.equivalents
        near = equivalents.get(term, [])
        if term.startswith("HP:"):
            # Of several references to one vocabulary, some are to a narrower concept or to a cause.
            prefixes = [other.partition(":")[0] for other in near]
            near = [other for other, prefix in zip(near, prefixes, strict=True) if prefixes.count(prefix) == 1]
        # Mondo is the hub between the other vocabularies.
        far = [other for hub in near if hub.startswith("MONDO:") for other in equivalents[hub]]
        return [term, *near, *far]

    def _nearest_diseases(self, terms: list[str]) -> list[str]:
        seen = set(terms)
        while terms:
            if diseases := [term for term in terms if self.types.get(term) == DISEASE]:
                return diseases
            subtypes = (term for term in terms if self._labels.get(term) not in self._not_subtypes)
            above = {parent for term in subtypes for parent in self._vocabulary.parents.get(term, ())}
            terms = sorted(above - seen)
            seen |= above
        return []

    def _first_of_each_type(self, candidates: Iterable[str]) -> NodeByType:
        found: NodeByType = {}
        for candidate in candidates:
            if candidate in self.types and self.node_names[candidate] not in self._vague:
                found.setdefault(self.types[candidate], candidate)
        return found
