"""From what a user types (an id, a name, a gene symbol or an EHR code) to a node."""

import re
from collections.abc import Sequence

from psev.app.queries.search import closest, tidy
from psev.app.storage.run import Run
from psev.core.codes import ICD10WHO, code_curie, nearest_listed, parse_code, system_of
from psev.core.errors import AmbiguousError, Match, NotFoundError
from psev.core.identifiers import CONDITION_TYPES, hetionet_curie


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
        closest(run, name, list(row_of), may_be_misspelt=False),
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


def exactly_named(run: Run, text: str) -> list[int]:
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


def _meant(run: Run, text: str) -> list[int]:
    node = run.graph.position.get(text)
    if node is not None:
        return [node]
    text = tidy(text)
    codes = find_codes(run, text) if any(map(str.isdigit, text)) and " " not in text else []
    if len(codes) > 1 and len({run.codebook.links_of(code) for code in codes}) > 1:
        raise AmbiguousError(f"'{text}' is a code in several systems.", f"Write {' or '.join(codes)}.")
    nodes = exactly_named(run, text)
    if len({link.outcome for code in codes for link in run.codebook.links_of(code)} - {""}) > 1 and len(nodes) > 1:
        matches = [Match(*run.graph.label(node)) for node in nodes]
        raise AmbiguousError(f"'{text}' leads to other nodes when high than when low.", "Give the id of one.", matches)
    if codes and not nodes:
        raise NotFoundError(
            f"The code {codes[0]} maps to no node.",
            "Link it in an SSSOM file under [mapping], or name a node.",
            closest(run, run.codebook.descriptions.get(codes[0], ""), list(run.psevs.row_of), may_be_misspelt=False),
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
    if re.search(r"(\d|\*) +(and|or|not) +[a-z]?\d|\* +(and|or|not) ", text, re.IGNORECASE):
        remedy = """A cohort joins criteria as JSON: {"all": ["E11*", "I10"]}, or the same with "any"."""
    elif text.lower().endswith((".json", ".csv")):
        remedy = (
            """Only the command line takes a cohort's file by its name. Pass its JSON, or {"table": "people.csv"}."""
        )
    elif text.rstrip().endswith("*"):
        remedy = "A prefix names a group of patients, not one node: ask `cohort` about it."
    return NotFoundError(f"No node is known as '{text}'.", remedy, closest(run, text, among))
