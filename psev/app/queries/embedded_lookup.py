"""From what a user types to items of D2D or DAG2D."""

import numpy as np

from psev.app.models.embeddings.stored import CODE, FOLDER, Embeddings
from psev.app.queries.lookup import exactly_named, find_codes, find_node
from psev.app.queries.search import tidy
from psev.app.storage.run import Run
from psev.core.arrays import Bools
from psev.core.codes import code_curie, lineage, parse_code, system_of
from psev.core.errors import AmbiguousError, Match, NotFoundError, QueryError
from psev.core.identifiers import CONDITION_TYPES, DISEASE, GENE, did_you_mean, fold

_MATCHES = 5
_TYPES = (CODE, *CONDITION_TYPES, GENE)
_ONLY_DAG2D = ("D2D has no genes.", "Choose the space dag2d.")


def find_item(run: Run, embeddings: Embeddings, space: str, text: str) -> int:
    """A code of the records' own systems stands for itself, and any other code for the node that it maps to."""
    size, text = embeddings.size(space), tidy(text)

    def held(ids: list[str]) -> list[int]:
        return [item for id in dict.fromkeys(ids) if (item := embeddings.position.get(id, size)) < size]

    if found := held([text]):
        return found[0]
    named = [run.graph.ids[node] for node in run.graph.by_text.get(text.casefold(), [])]
    written = parse_code(text) or ""
    codes = [written] if system_of(written) in embeddings.systems else []
    spellings = [*codes, *(code_curie(system, text) for system in embeddings.systems)]
    found = held(spellings)
    if found:
        found += held(named)  # F10 is a diagnosis and a gene.
    elif not named:
        # Without its ", unspecified" a description means the whole condition, where there is one.
        found = held(run.codebook.codes_called(text))
        if found and embeddings.items[found[0]].name.casefold() != text.casefold() and exactly_named(run, text):
            found = []
    if len(found) > 1:
        matches = [Match(*embeddings.items[item][:3]) for item in found]
        raise AmbiguousError(f"'{text}' names {len(found)} items.", "Give the id of the one you mean.", matches)
    if found:
        return found[0]
    codes = codes or [code for code in find_codes(run, text) if system_of(code) in embeddings.systems]
    if not named:
        _refuse_category(embeddings, [*codes, *spellings])
    if codes and not named:
        category = [*lineage(codes[0])][-1]
        raise _too_rare(run, embeddings, codes[0], [item.id.startswith(category) for item in embeddings.items])

    id, name, type = run.graph.label(find_node(run, text))
    # Where a disease has no vector, the same condition may have one as a symptom or a side effect.
    if found := held([id, *(run.graph.ids[node] for node in exactly_named(run, text))]):
        return found[0]
    if type in CONDITION_TYPES:
        alike = [name.casefold() in item.name.casefold() for item in embeddings.items[:size]]
        raise _too_rare(run, embeddings, f"{name} ({id})", alike)
    if type != GENE:
        raise NotFoundError(f"{name} ({id}) is no code, condition or gene.", "Choose the space psev.")
    if space == "d2d":
        raise NotFoundError(*_ONLY_DAG2D)
    raise NotFoundError(
        f"{name} ({id}) has no vector: no GWAS ties it to a group or disease of the common codes.",
        "Choose another gene, or load a fuller GWAS Catalog.",
    )


def items_of_type(embeddings: Embeddings, space: str, text: str) -> Bools:
    """Conditions that the graph knows only as side effects are diseases too."""
    size = embeddings.size(space)
    if text.casefold() == "all":
        return np.ones(size, bool)
    type = next((type for type in _TYPES if fold(text) in (fold(type), f"{fold(type)}s")), None)
    if type is None:
        remedy = f"{did_you_mean(text, _TYPES)}The types are: {', '.join(_TYPES)}."
        raise QueryError(f"Nothing in {space} has the type '{text}'.", remedy)
    if type == GENE and space == "d2d":
        raise QueryError(*_ONLY_DAG2D)
    wanted: Bools = embeddings.of_type.get(type, False) | (embeddings.side_effect_only & (type == DISEASE))
    return wanted[:size]


def _refuse_category(embeddings: Embeddings, codes: list[str]) -> None:
    """Told from the codes that have vectors, so it says nothing of who has the category's own code."""
    for code in codes:
        if any(under := [item.id.startswith(code) and code in lineage(item.id) for item in embeddings.items]):
            raise NotFoundError(
                f"{code} is a category, and has no vector of its own.",
                "Give one of the codes under it, or the name of the condition.",
                _commonest(embeddings, under),
            )


def _too_rare(run: Run, embeddings: Embeddings, what: str, is_match: list[bool]) -> NotFoundError:
    """The same words for no patients and for a few, which must not be told apart."""
    return NotFoundError(
        f"{what} has no vector: it is below the minimum count. A code needs {run.min_patients} patients and "
        f"{run.manifest[FOLDER]['settings']['min_count']} stays in which it comes with another common diagnosis.",
        "Choose a commoner code or condition.",
        _commonest(embeddings, is_match),
    )


def _commonest(embeddings: Embeddings, is_match: list[bool]) -> list[Match]:
    matches = sorted((embeddings.items[item] for item in np.flatnonzero(is_match)), key=lambda item: -(item.stays or 0))
    return [Match(*item[:3]) for item in matches[:_MATCHES]]
