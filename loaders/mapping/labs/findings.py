"""The Symptom and SideEffect nodes that an abnormal result amounts to. One result is never a Disease."""

from functools import cache

from psev.core.identifiers import DISEASE, SIDE_EFFECT
from psev.loaders.mapping.icd import Conditions
from psev.loaders.mapping.icd.targets import NodeByType
from psev.loaders.mapping.icd.words import Words, words_of
from psev.loaders.mapping.labs.tables import INSTEAD

_UNSAID = words_of("blood serum plasma circulating concentration level activity count in")
_DIRECTIONS = {"elevated": "increased", "high": "increased", "reduced": "decreased", "low": "decreased"}


class Findings:
    def __init__(self, conditions: Conditions) -> None:
        self._targets = conditions.targets
        self._labels = conditions.vocabulary.labels
        self.of_term = cache(self._of_term)
        results = [node for node, type in self._targets.types.items() if type == SIDE_EFFECT]
        # Of namesakes, MedDRA prefers the one that says `Blood`.
        results.sort(key=lambda node: "blood" not in self._targets.node_names[node])
        self._results = {_result(self._targets.node_names[node]): node for node in reversed(results)}

    def named(self, name: str) -> list[str]:
        return _without_disease(self._targets.named(words_of(name)))

    def _of_term(self, term: str) -> list[str]:
        label = self._labels.get(term, "")
        if label in INSTEAD:
            return self.named(INSTEAD[label])
        found = self._targets.named(words_of(label)) | self._targets.of_term(term)
        result = _result(words_of(label))
        if SIDE_EFFECT not in found and result & set(_DIRECTIONS.values()) and result in self._results:
            found[SIDE_EFFECT] = self._results[result]
        return _without_disease(found)


def _result(name: Words) -> Words:
    """`Elevated circulating creatinine concentration` is `Blood creatinine increased`."""
    return frozenset(_DIRECTIONS.get(word, word) for word in name - _UNSAID)


def _without_disease(found: NodeByType) -> list[str]:
    return [node for type, node in found.items() if type != DISEASE]
