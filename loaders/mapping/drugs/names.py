"""The Compounds that a prescription names, among its salts, strengths, routes and remarks."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from psev.core.codebook import MODEL_WRITTEN, Link
from psev.loaders.mapping.drugs.substances import Substances
from psev.loaders.mapping.drugs.tables import ALSO_CARRIERS, NOT_SYNONYMS, OTHER_NAMES, PREFIXES, SALTS

MAX_NAME_LENGTH = 2000

Phrase = tuple[str, ...]

_LONGEST_PHRASE = 5
_WORD = re.compile(r"[a-z]+\d{0,2}(?![\d.]|m[gcl])|[a-z]+|\d+")
_NOT_GIVEN = re.compile(
    r"\b(placebo|diluent|allerg(y|ic) to|allergy$|intoleran\w+|levels?|antibod\w+"
    r"|antidote|fab|test strips?|study drug)\b|\ballerg(y|ies)\s*:"
)
# What follows is a purpose, a vehicle or something that the product lacks.
_REMARK = re.compile(r"\b(for|in|without|w/o|no|not|non|instead|if|substitute)\b[^;)\]/]*|\b\w+[- ]free\b")
# `Folic acid antagonist` is a class of other drugs.
_ACTS_ON = re.compile(r"(receptor|reuptake|(ant)?agonist|blocker|inhibitor|analog(ue)?)s?")
_BETWEEN_INGREDIENTS = re.compile(r"[;/+&]|\b(?:and|with)\b")


class Meaning(NamedTuple):
    nodes: tuple[str, ...]
    """Empty for a substance that the graph lacks."""
    route: str


class DrugNames:
    """Knows the substances that are not nodes too, so that `insulin aspart` or `zinc oxide` is not read in parts."""

    def __init__(self, substances: Substances) -> None:
        def meaning(substance: str, route: str) -> Meaning:
            return Meaning((substance,) if substance in substances.compounds else (), route)

        called: dict[Phrase, set[str]] = defaultdict(set)
        for substance, synonyms in substances.synonyms.items():
            for synonym in synonyms:
                # Capitals are abbreviations, which mean other things on a prescription.
                if 4 < len(synonym) < 50 and not synonym.isupper():
                    called[_phrase(synonym)].add(substance)
        self._meanings = {
            phrase: meaning(min(found), "synonym")
            for phrase, found in called.items()
            if len(found) == 1 and not _is_noise(phrase)
        }
        for name, substance in reversed(substances.names):
            if not _is_noise(phrase := _phrase(name)):
                self._meanings[phrase] = meaning(substance, "synonym")
        for node, name in sorted(substances.compounds.items()):
            self._meanings[_phrase(name)] = meaning(node, "name")
        for ingredients, names in OTHER_NAMES.items():
            meanings = (self._meanings.get(_phrase(each)) for each in ingredients.split(" + "))
            written = Meaning(tuple(node for each in meanings if each for node in each.nodes), MODEL_WRITTEN)
            for phrase in map(_phrase, names.split(", ")):
                if not self._has_node(phrase):
                    self._meanings[phrase] = written

    def links(self, name: str) -> tuple[Link, ...] | None:
        """None if no substance is named, which differs from naming one that is no node."""
        text = _plain(name)
        if len(text) > MAX_NAME_LENGTH or _NOT_GIVEN.search(text):
            return ()
        if self._has_node(whole := _phrase(text)):
            found = [self._meanings[whole]]
        else:
            parts = _BETWEEN_INGREDIENTS.split(_REMARK.sub(" ", text))
            found = [meaning for part in parts for meaning in self._ingredients(_phrase(part))]
        routes = {node: each.route for each in sorted(found, key=_is_stated) for node in each.nodes}
        return tuple(Link(*each) for each in sorted(routes.items())) if found else None

    def _ingredients(self, words: Phrase) -> list[Meaning]:
        found = list(self._longest_matches(words))
        drugs = [meaning for phrase, meaning in found if " ".join(phrase) not in ALSO_CARRIERS]
        return drugs or [meaning for phrase, meaning in found if words[: len(phrase)] == phrase or words[0].isdigit()]

    def _longest_matches(self, words: Phrase) -> Iterator[tuple[Phrase, Meaning]]:
        start = 0
        while start < len(words):
            phrases = (words[start:end] for end in range(min(start + _LONGEST_PHRASE, len(words)), start, -1))
            if phrase := next((each for each in phrases if each in self._meanings), None):
                is_class = _ACTS_ON.fullmatch("".join(words[start + len(phrase) :][:1]))
                yield phrase, Meaning((), "") if is_class else self._without_salts(phrase)
            elif words[start] in PREFIXES and words[start + 1 : start + 2] in self._meanings:
                # `Methyl prednisolone` is not prednisolone.
                phrase = words[start : start + 2]
                yield phrase, self._meanings.get(("".join(phrase),), Meaning((), ""))
            start += len(phrase) if phrase else 1

    def _without_salts(self, phrase: Phrase) -> Meaning:
        """DrugBank lists some salts and esters apart from their drug."""
        base = tuple(word for word in phrase if word not in SALTS)
        return self._meanings[base if not self._has_node(phrase) and self._has_node(base) else phrase]

    def _has_node(self, phrase: Phrase) -> bool:
        return phrase in self._meanings and bool(self._meanings[phrase].nodes)


def _is_stated(meaning: Meaning) -> bool:
    return meaning.route != MODEL_WRITTEN


def _is_noise(phrase: Phrase) -> bool:
    return not phrase or (len(phrase) == 1 and (phrase[0] in SALTS or phrase[0] in NOT_SYNONYMS or len(phrase[0]) < 4))


def _plain(text: str) -> str:
    """In lower case, without accents."""
    if not text.isascii():
        text = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return text.lower().replace("sulph", "sulf")


def _phrase(text: str) -> Phrase:
    return tuple(_WORD.findall(_plain(text)))
