"""The nodes of one graph that a name or an ontology term stands for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from psev.core.graph import Node
from psev.core.identifiers import CONDITION_TYPES, DISEASE
from psev.loaders.mapping.icd.corrections import NOT_SUBTYPES, VAGUE_NAMES
from psev.loaders.mapping.icd.vocabulary import Vocabulary
from psev.loaders.mapping.icd.words import Words, words_of

# At most one node of each type.
NodeByType = dict[str, str]


class Targets:
    def __init__(self, vocabulary: Vocabulary, nodes: Sequence[Node]) -> None:
        self._vocabulary = vocabulary
        self._vague = {words_of(name) for name in VAGUE_NAMES} | {frozenset()}
        self.types: dict[str, str] = {}
        self._nodes_named: dict[Words, list[str]] = defaultdict(list)
        for node in sorted(node for node in nodes if node.type in CONDITION_TYPES):
            if (words := words_of(node.name)) not in self._vague:
                self.types[node.id] = node.type
                self._nodes_named[words].append(node.id)

        self._labels = {term: words_of(label) for term, label in vocabulary.labels.items()}
        self._terms_labelled: dict[Words, list[str]] = defaultdict(list)
        for term, label in self._labels.items():
            self._terms_labelled[label].append(term)
        self._synonyms: dict[str, list[Words]] = {}
        self._terms_also_called: dict[Words, list[str]] = defaultdict(list)
        for term, synonyms in vocabulary.synonyms.items():
            # Abbreviations are ambiguous.
            self._synonyms[term] = [words_of(name) for name in synonyms if not name.isupper()]
            for synonym in self._synonyms[term]:
                self._terms_also_called[synonym].append(term)
        self._found_for_name: dict[Words, NodeByType] = {}
        self._found_for_term: dict[str, NodeByType] = {}

    def names_of(self, term: str) -> list[Words]:
        names = [self._labels.get(term, frozenset()), *self._synonyms.get(term, ())]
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

    def _find_name(self, name: Words) -> NodeByType:
        nodes = self._nodes_named.get(name, [])
        # A synonym that is another term's label is loose, and so is one that adds to the name.
        terms = self._terms_labelled.get(name) or [
            term for term in self._terms_also_called.get(name, ()) if not self._labels[term] > name
        ]
        found = (node for term in (*terms, *nodes) for node in self.of_term(term).values())
        return self._first_of_each_type([*nodes, *found])

    def _find_term(self, term: str) -> NodeByType:
        equivalents = self._vocabulary.equivalents
        near = equivalents.get(term, [])
        # Mondo is the hub between the other vocabularies.
        far = [other for hub in near if hub.startswith("MONDO:") for other in equivalents[hub]]
        same = [term, *near, *far]
        namesakes = [
            node for each in same for node in self._nodes_named.get(self._labels.get(each, frozenset()), ())
        ]
        return self._first_of_each_type([term, *namesakes, *same, *self._nearest_diseases(same)])

    def _nearest_diseases(self, terms: list[str]) -> list[str]:
        parents, seen = self._vocabulary.parents, set(terms)
        while terms:
            if diseases := [term for term in terms if self.types.get(term) == DISEASE]:
                return diseases
            above = {parent for term in terms if term not in NOT_SUBTYPES for parent in parents.get(term, ())}
            terms = sorted(above - seen)
            seen |= above
        return []

    def _first_of_each_type(self, candidates: Iterable[str]) -> NodeByType:
        found: NodeByType = {}
        for candidate in candidates:
            if candidate in self.types:
                found.setdefault(self.types[candidate], candidate)
        return found
