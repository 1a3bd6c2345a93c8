"""The routes, in the order in which a code tries them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from psev.core.codebook import MODEL_WRITTEN, Link
from psev.core.codes import ICD9CM, ICD10CM
from psev.loaders.mapping.icd.catalog import Catalog, parent_of
from psev.loaders.mapping.icd.corrections import ADDITIONS, DENIALS, Row
from psev.loaders.mapping.icd.targets import NodeByType, Targets
from psev.loaders.mapping.icd.vocabulary import Vocabulary
from psev.loaders.mapping.icd.wording import Wording, read_wordings
from psev.loaders.mapping.icd.words import Words, spells_out, words_of

# The route to each node.
Routes = dict[str, str]
Offer = tuple[NodeByType, str]


def as_links(routes: Routes) -> tuple[Link, ...]:
    return tuple(Link(*each) for each in sorted(routes.items()))


class Linker:
    def __init__(self, catalog: Catalog, vocabulary: Vocabulary, targets: Targets) -> None:
        self._catalog = catalog
        self._references = vocabulary.references
        self._targets = targets
        self._wordings = read_wordings(catalog.codes, catalog.descriptions)
        self._added = self._nodes_by_code(ADDITIONS)
        self._denied = self._nodes_by_code(DENIALS)

    def links(self) -> dict[str, tuple[Link, ...]]:
        routes = {code: self.own_routes(code, wording) for code, wording in self._wordings.items()}
        routes |= self._with_translations(routes)
        for code in reversed(routes):
            if children := [routes[each] for each in self._catalog.children.get(code, ()) if each in routes]:
                self._fill(code, routes[code], self._shared(children, "children"))
        return {code: as_links(routes[code]) if routes.get(code) else () for code in self._catalog.codes}

    def is_active(self, code: str) -> bool:
        """Whether a listed ICD code says that the patient has something now."""
        return code in self._wordings

    def own_routes(self, code: str, wording: Wording) -> Routes:
        """From a code's description and the terms that cite it, in any system."""
        routes = self._fill(code, {}, self._offers(code, wording))
        if added := self._added.get(code):
            replaced = {self._targets.types[node] for node in added}
            kept = {node: route for node, route in routes.items() if self._targets.types[node] not in replaced}
            routes = kept | {node: routes.get(node, MODEL_WRITTEN) for node in added}
        for companion in wording.companions:
            offers = ((self._targets.named(name), "with>name") for name in companion)
            routes = self._fill(code, {}, offers) | routes
        return routes

    def exact_routes(self, code: str) -> Routes:
        """For a code with no description."""
        return self._fill(code, {}, self._exact_offers(code))

    def _exact_offers(self, code: str) -> Iterator[Offer]:
        cited = self._references.get(code, ())
        return ((self._targets.of_term(term), route) for term, route, is_exact in cited if is_exact)

    def _offers(self, code: str, wording: Wording) -> Iterator[Offer]:
        """Nodes that a code may stand for, the best first."""
        yield self._targets.named(wording.whole), "name"
        if not wording.is_choice:
            yield from self._exact_offers(code)
        if code in self._catalog.children:
            # A category's title may list conditions without an `and` in sight, so its subcodes decide.
            return
        wider = [(name, (found, "wider-name")) for name in wording.wider if (found := self._targets.named(name))]
        if not wording.is_choice:
            wider += self._confirmed_references(code, wording)
        for _, offer in sorted(wider, key=lambda named: -len(named[0])):
            yield offer

    def _confirmed_references(self, code: str, wording: Wording) -> Iterator[tuple[Words, Offer]]:
        """A term that cites a code is often narrower than it, unless the description spells the term out."""
        cited: str | None = code
        while cited:
            for term, route, _ in self._references.get(cited, ()):
                if spelled := [name for name in self._targets.names_of(term) if name <= wording.affirmed]:
                    offer = self._targets.of_term(term), route if cited == code else f"parent>{route}"
                    yield max(spelled, key=len), offer
            cited = parent_of(cited)

    def _with_translations(self, own: dict[str, Routes]) -> dict[str, Routes]:
        """Add what holds for every counterpart of a code, in either direction, in the other revision."""
        translated_from = defaultdict(list)
        for code, translations in self._catalog.translations.items():
            for translation in translations:
                translated_from[translation].append(code)
        extended = {}
        for code, translations in self._catalog.translations.items():
            if code in own and own.get(translations[0]):
                counterparts = [own[each] for each in (*translations, *translated_from[code]) if each in own]
                offers = (
                    (nodes, route)
                    for nodes, route in self._shared(counterparts, "gem")
                    if code in self._catalog.translated_exactly or self._is_spelled_out(nodes, code)
                )
                extended[code] = self._fill(code, dict(own[code]), offers)
        return extended

    def _is_spelled_out(self, nodes: NodeByType, code: str) -> bool:
        affirmed = self._wordings[code].affirmed
        return all(spells_out(affirmed, self._targets.node_names[node]) for node in nodes.values())

    def _shared(self, members: list[Routes], step: str) -> Iterator[Offer]:
        for node, route in members[0].items():
            if all(node in member for member in members):
                yield (
                    {self._targets.types[node]: node},
                    route if route.startswith(step) else f"{step}>{route}",
                )

    def _fill(self, code: str, routes: Routes, offers: Iterable[Offer]) -> Routes:
        """Take the first offer of each node type that `routes` lacks."""
        taken = {self._targets.types[node] for node in routes}
        for nodes, route in offers:
            for node_type, node in nodes.items():
                if node_type not in taken and node not in self._denied.get(code, ()):
                    taken.add(node_type)
                    routes[node] = route
        return routes

    def _nodes_by_code(self, rows: Sequence[Row]) -> dict[str, list[str]]:
        by_category = defaultdict(list)
        for code in self._wordings:
            by_category[code.partition(".")[0]].append(code)
        nodes: dict[str, list[str]] = defaultdict(list)
        for icd9, icd10, name in rows:
            for system, patterns in ((ICD9CM, icd9), (ICD10CM, icd10)):
                for pattern in (f"{system}:{pattern}" for pattern in patterns.split()):
                    matches = re.compile(pattern.replace(".", r"\.").replace("?", ".")).match
                    for code in filter(matches, by_category[pattern.partition(".")[0]]):
                        nodes[code] += self._targets.named(words_of(name)).values()
        return nodes
