"""Nodes by parts of their names, and those that a user may have meant."""

from collections.abc import Sequence

from psev.app.storage.run import Run
from psev.core.errors import Match, QueryError

MAX_TEXT = 500
_MATCHES = 5


def tidy(text: str) -> str:
    if not isinstance(text, str):
        raise QueryError(f"{text!r} is not text.", "Give an id, name or code in quotes: a code's zeros matter.")
    if len(text) > MAX_TEXT:
        raise QueryError(f"The text is over {MAX_TEXT} characters long.", "Give one id, name or code.")
    return " ".join(text.split())


def closest(run: Run, text: str, among: Sequence[int], *, may_be_misspelt: bool = True) -> list[Match]:
    """Names that the text abbreviates or is part of come first, then those spelt most like it."""
    from rapidfuzz import fuzz, process

    graph, text, allowed = run.graph, tidy(text).casefold(), set(among)
    spelling = [graph.ids[node].casefold() if ":" in text else graph.lower_names[node] for node in among]
    alike = process.extract(text, spelling, scorer=fuzz.ratio, limit=_MATCHES, score_cutoff=60) * may_be_misspelt
    holding = [node for node in containing(run, text) if node in allowed] if text else []
    abbreviated = [node for node in run.psevs.row_of if len(text) > 1 and _initials(graph.lower_names[node]) == text]
    nodes = dict.fromkeys([*abbreviated, *holding[: _MATCHES - 1], *(among[index] for _, _, index in alike)])
    return [Match(*graph.label(node)) for node in list(nodes)[:_MATCHES]]


def _initials(name: str) -> str:
    return "".join(word[0] for word in name.split())


def containing(run: Run, text: str) -> list[int]:
    """The nodes whose names hold every word, and the entry points whose codes' descriptions do; best first."""
    names, psevs, text = run.graph.lower_names, run.psevs, tidy(text).casefold()
    descriptions = run.codebook.descriptions
    texts = [*enumerate(names)]
    texts += [(each.node, descriptions.get(code, "").casefold()) for each in psevs.entry_points for code in each.codes]
    for word in set(text.split()):
        texts = [(node, words) for node, words in texts if word in words]

    def merit(node: int) -> tuple[object, ...]:
        name = names[node]
        patients = psevs.entry_points[psevs.row_of[node]].patients if node in psevs.row_of else 0
        return name != text, not patients, not name.startswith(text), text not in name, -patients, len(name), node

    return sorted({node for node, _ in texts}, key=merit)


def behind_codes(run: Run, text: str) -> list[int]:
    """The nodes of the codes whose descriptions hold every word, those of the shortest descriptions first."""
    found = [(description.casefold(), code) for code, description in run.codebook.descriptions.items()]
    for word in set(tidy(text).casefold().split()):
        found = [each for each in found if word in each[0]]
    links = (link for _, code in sorted(found, key=lambda each: len(each[0])) for link in run.codebook.links_of(code))
    return [
        node for id in dict.fromkeys(link.node for link in links) if (node := run.graph.position.get(id)) is not None
    ]
