"""From what a user types (an id, a name, a gene symbol or an EHR code) to a node."""

from collections.abc import Sequence

from psev.app.storage.run import Run
from psev.core.codes import ICD10WHO, code_curie, nearest_listed, parse_code, system_of
from psev.core.errors import AmbiguousError, Match, NotFoundError, QueryError
from psev.core.identifiers import CONDITION_TYPES, hetionet_curie

MAX_TEXT = 500
_MATCHES = 5


def find_node(run: Run, text: str) -> int:
    return _only(run, text, _meant(run, text))


def find_recorded_node(run: Run, text: str) -> int:
    """Of the nodes that the text names, one with a PSEV comes first."""
    meant = _meant(run, text)
    return _only(run, text, [node for node in meant if node in run.psevs.row_of] or meant)


def find_entry_point(run: Run, text: str) -> int:
    """The row of the PSEV that the text names."""
    row_of, meant = run.psevs.row_of, _meant(run, text)
    if having := [node for node in meant if node in row_of]:
        return row_of[_only(run, text, having)]
    if not meant:
        raise _unknown(run, text, list(row_of))
    id, name, _ = run.graph.label(meant[0])
    # The same words for no patients and for a few, which must not be told apart.
    raise NotFoundError(
        f"{name} ({id}) has no PSEV: the records lead to it in fewer than {run.min_patients} patients, or none.",
        "Choose one of the entry points, or map more codes to this node.",
        _closest(run, name, list(row_of)),
    )


def find_codes(run: Run, text: str) -> list[str]:
    """The known codes that a text can be. Without a system, those of the records' own systems come alone."""
    codebook = run.codebook
    code = parse_code(text)
    if code and nearest_listed(code, codebook.links):
        return [code]
    spellings = (code_curie(system, text) for system in codebook.systems)
    codes = [code for code in spellings if nearest_listed(code, codebook.links)]
    # WHO's ICD-10 shares most of its codes with ICD-10-CM, and is meant only where the records use it.
    return (
        [code for code in codes if system_of(code) in run.psevs.systems]
        or [code for code in codes if system_of(code) != ICD10WHO]
        or codes
    )


def candidates(run: Run, text: str) -> list[int]:
    """Every node that the text names exactly."""
    graph, text = run.graph, tidy(text)
    if (node := graph.position.get(text)) is not None:
        return [node]
    named = graph.by_text.get(text.casefold()) or graph.by_text.get(hetionet_curie(text).casefold(), [])
    # F10 is a gene and a diagnosis. A name with a space or without a digit is not also a code.
    if named and (" " in text or not any(map(str.isdigit, text))):
        return named
    codes = find_codes(run, text) or ([] if named else run.codebook.codes_called(text))
    linked = (graph.position.get(link.node) for code in codes for link in run.codebook.links_of(code))
    return list(dict.fromkeys([*named, *(node for node in linked if node is not None)]))


def tidy(text: str) -> str:
    if not isinstance(text, str):
        raise QueryError(f"{text!r} is not text.", "Give an id, name or code in quotes: a code's zeros matter.")
    if len(text) > MAX_TEXT:
        raise QueryError(f"The text is over {MAX_TEXT} characters long.", "Give one id, name or code.")
    return " ".join(text.split())


def _meant(run: Run, text: str) -> list[int]:
    node = run.graph.position.get(text)
    if node is not None:
        return [node]
    text = tidy(text)
    codes = find_codes(run, text) if any(map(str.isdigit, text)) and " " not in text else []
    if len(codes) > 1 and len({run.codebook.links_of(code) for code in codes}) > 1:
        raise AmbiguousError(f"'{text}' is a code in several systems.", f"Write {' or '.join(codes)}.")
    nodes = candidates(run, text)
    if len({link.outcome for code in codes for link in run.codebook.links_of(code)} - {""}) > 1 and len(nodes) > 1:
        matches = [Match(*run.graph.label(node)) for node in nodes]
        raise AmbiguousError(f"'{text}' leads to other nodes when high than when low.", "Give the id of one.", matches)
    if codes and not nodes:
        raise NotFoundError(
            f"The code {codes[0]} maps to no node.",
            "Link it in an SSSOM file under [mapping], or name a node.",
            _closest(run, run.codebook.descriptions.get(codes[0], ""), list(run.psevs.row_of)),
        )
    return nodes


def _only(run: Run, text: str, nodes: list[int]) -> int:
    graph = run.graph
    if not nodes:
        raise _unknown(run, text, range(len(graph.ids)))
    if len(nodes) > 1 and all(graph.types[node] in CONDITION_TYPES for node in nodes):
        # Asthma the disease and asthma the side effect are one condition.
        first = min((graph.types[node] for node in nodes), key=CONDITION_TYPES.index)
        nodes = [node for node in nodes if graph.types[node] == first]
        # A code that leads to cardiac failure and to congestive cardiac failure means the second.
        words = {node: set(graph.lower_names[node].split()) for node in nodes}
        nodes = [node for node in nodes if not any(words[node] < other for other in words.values())]
    if len(nodes) > 1:
        matches = [Match(*graph.label(node)) for node in nodes]
        raise AmbiguousError(f"'{text}' names {len(nodes)} nodes.", "Give the id of the one you mean.", matches)
    return nodes[0]


def _unknown(run: Run, text: str, among: Sequence[int]) -> NotFoundError:
    remedy = "Give a node's id, its whole name, a gene symbol or an EHR code such as ICD10CM:E11.9."
    return NotFoundError(f"No node is known as '{text}'.", remedy, _closest(run, text, among))


def _closest(run: Run, text: str, among: Sequence[int]) -> list[Match]:
    """Names that the text abbreviates or is part of come first, then those spelt most like it."""
    from rapidfuzz import fuzz, process

    graph, text, allowed = run.graph, tidy(text).casefold(), set(among)
    spelling = [graph.ids[node].casefold() if ":" in text else graph.lower_names[node] for node in among]
    alike = process.extract(text, spelling, scorer=fuzz.ratio, limit=_MATCHES, score_cutoff=60)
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
