"""The routes, in the order in which a code tries them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from psev.core.codebook import Link
from psev.core.codes import ICD9CM, ICD10CM
from psev.loaders.mapping.icd.catalog import Catalog, parent_of
from psev.loaders.mapping.icd.corrections import ADDITIONS
from psev.loaders.mapping.icd.targets import NodeByType, Targets
from psev.loaders.mapping.icd.vocabulary import Vocabulary
from psev.loaders.mapping.icd.wording import Wording, is_condition, read_wording
from psev.loaders.mapping.icd.words import Words, words_of

MODEL_WRITTEN, NAME, BROADER_NAME, COMPANION = "model-written", "name", "broader-name", "with>name"

# The route to each node.
Routes = dict[str, str]
Offer = tuple[NodeByType, str]


def link_codes(catalog: Catalog, vocabulary: Vocabulary, targets: Targets) -> dict[str, tuple[Link, ...]]:
    conditions = [code for code in catalog.codes if is_condition(code, catalog.descriptions.get(code, ""))]
    additions = _additions(conditions)
    direct: dict[str, Routes] = {}
    for code in conditions:
        names = additions.get(code, [])
        if "" in names:
            continue
        routes = {node: MODEL_WRITTEN for name in names for node in targets.named(words_of(name)).values()}
        if code in catalog.descriptions and code not in catalog.children:
            wording = read_wording(catalog.descriptions[code])
            _fill(routes, _offers(code, wording, vocabulary, targets), targets)
            for companion in wording.companions:
                routes = _fill({}, ((targets.named(name), COMPANION) for name in companion), targets) | routes
        direct[code] = routes

    linked = _with_translations(direct, catalog, targets)
    for code in reversed(conditions):
        if code in catalog.children and code in linked:
            children = [linked[child] for child in catalog.children[code] if child in linked]
            linked[code] = _shared(children, "children") | linked[code]
    links: dict[str, tuple[Link, ...]] = dict.fromkeys(catalog.codes, ())
    links.update((code, tuple(map(Link._make, _rows(routes)))) for code, routes in linked.items() if routes)
    return links


def _rows(routes: Routes) -> list[tuple[str, str, str]]:
    return [(node, route, "") for node, route in sorted(routes.items())]


def _additions(codes: list[str]) -> dict[str, list[str]]:
    by_category = defaultdict(list)
    for code in codes:
        by_category[code.partition(".")[0]].append(code)
    names = defaultdict(list)
    for icd9, icd10, name in ADDITIONS:
        for system, patterns in ((ICD9CM, icd9), (ICD10CM, icd10)):
            for pattern in (f"{system}:{pattern}" for pattern in patterns.split()):
                matches = re.compile(pattern.replace(".", r"\.").replace("?", ".")).match
                for code in filter(matches, by_category[pattern.partition(".")[0]]):
                    names[code].append(name)
    return names


def _offers(code: str, wording: Wording, vocabulary: Vocabulary, targets: Targets) -> Iterator[Offer]:
    """Nodes that a billable code may stand for, the best first."""
    yield targets.named(wording.whole), NAME
    for term, route, is_exact in vocabulary.references.get(code, ()):
        if is_exact and not wording.is_choice:
            yield targets.of_term(term), route
    broader: list[tuple[Words, Offer]] = [
        (name, (found, BROADER_NAME)) for name in wording.broader if (found := targets.named(name))
    ]
    if not wording.is_choice:
        broader += _confirmed_references(code, wording, vocabulary, targets)
    for _, offer in sorted(broader, key=lambda named: -len(named[0])):
        yield offer


def _confirmed_references(
    code: str, wording: Wording, vocabulary: Vocabulary, targets: Targets
) -> Iterator[tuple[Words, Offer]]:
    """A term that cites a code is often narrower than it, unless the description spells the term out."""
    cited: str | None = code
    while cited:
        for term, route, _ in vocabulary.references.get(cited, ()):
            if spelled := [name for name in targets.names_of(term) if name <= wording.affirmed]:
                yield (
                    max(spelled, key=len),
                    (targets.of_term(term), route if cited == code else f"parent>{route}"),
                )
        cited = parent_of(cited)


def _with_translations(direct: dict[str, Routes], catalog: Catalog, targets: Targets) -> dict[str, Routes]:
    """Add what holds for every counterpart of a code, in either direction, in the other revision."""
    translated_from = defaultdict(list)
    for code, translations in catalog.translations.items():
        for translation in translations:
            translated_from[translation].append(code)
    linked = dict(direct)
    for code, routes in direct.items():
        if (translations := catalog.translations.get(code)) and direct.get(translations[0]):
            counterparts = [
                direct[each] for each in (*translations, *translated_from[code]) if each in direct
            ]
            offers = [
                ({targets.types[node]: node}, route) for node, route in _shared(counterparts, "gem").items()
            ]
            linked[code] = _fill(dict(routes), offers, targets)
    return linked


def _shared(members: list[Routes], step: str) -> Routes:
    if not members:
        return {}
    return {
        node: route if route.startswith(step) else f"{step}>{route}"
        for node, route in members[0].items()
        if all(node in member for member in members)
    }


def _fill(routes: Routes, offers: Iterable[Offer], targets: Targets) -> Routes:
    """Take the first offer of each node type that `routes` lacks."""
    taken = {targets.types[node] for node in routes}
    for nodes, route in offers:
        for node_type, node in nodes.items():
            if node_type not in taken:
                taken.add(node_type)
                routes[node] = route
    return routes
