"""Links for an extract's own codes, from the names and other codes that it gives and from the user's vocabularies."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from psev.core.codebook import CodeBook, Link
from psev.core.codes import DRUG_NAME, ICD9CM, ICD10CM, ICD10WHO, NDC, Domain, domain_of, system_of
from psev.loaders.mapping.builtin import Builtin
from psev.loaders.mapping.drugs import ndc_spellings
from psev.loaders.mapping.licensed.leads import Lead

Links = tuple[Link, ...]


class Clues:
    def __init__(
        self,
        builtin: Builtin,
        public: CodeBook,
        names: Mapping[str, Sequence[str]],
        aliases: Mapping[str, Sequence[str]],
        leads: Mapping[str, Sequence[Lead]],
    ) -> None:
        self._builtin = builtin
        self._conditions = builtin.conditions
        self._public = public
        self._names = names
        self._aliases = aliases
        self._leads = leads

    def links_of(self, code: str, domain: Domain) -> Links:
        found = self._without_aliases(code, domain)
        if found is not None:
            return found
        aliases = [each for each in self._aliases.get(code, ()) if domain == "lab" or domain_of(each) != "lab"]
        offers = (self._without_aliases(each, domain_of(each) if domain == "other" else domain) for each in aliases)
        linked = [links for links in offers if links]
        # A name such as `Vial` is given for many products, of which a few may happen to be known.
        if not linked or (system_of(code) == DRUG_NAME and 2 * len(linked) < len(aliases)):
            return ()
        agreed = set.intersection(*({(link.node, link.outcome) for link in links} for links in linked))
        return _via("alias", (link for link in linked[0] if (link.node, link.outcome) in agreed))

    def names_of(self, code: str) -> list[str]:
        """The best first."""
        spelled = [code.partition(":")[2]] if system_of(code) == DRUG_NAME else []
        return [*self._names.get(code, ()), *spelled, *(lead.name for lead in self._leads_of(code, "self"))]

    def _without_aliases(self, code: str, domain: Domain) -> Links | None:
        """None if nothing is known, which differs from knowing that the code stands for no node."""
        if domain == "other":
            domains = (lead.domain for lead in self._leads_of(code, "self", "same"))
            domain = next((each for each in domains if each in ("diagnosis", "drug")), domain)
        if domain == "drug":
            return self._drug(code)
        if domain == "diagnosis":
            return self._diagnosis(code)
        tests = (lead for lead in self._leads_of(code, "self", "same") if domain == lead.domain == "lab")
        return self._public.links_of(code) or _merged(self._listed(lead) for lead in tests) or None

    def _drug(self, code: str) -> Links | None:
        listed = self._public.links_of(code)
        if listed and system_of(code) != NDC:
            return listed
        # The open NDC table may list only some of a product's ingredients, so it comes last.
        concepts = self._leads_of(code, "ingredient") or self._leads_of(code, "self", "same")
        if found := _merged(self._substance(lead) for lead in concepts):
            return found
        named = (self._builtin.drug_names.links(name) for name in self.names_of(code))
        if (links := next((each for each in named if each is not None), None)) is not None:
            return links
        return listed or self._agreed(ndc_spellings(code)) or _via("package", self._other_packages(code)) or None

    def _other_packages(self, code: str) -> Links:
        """The last two of an NDC's eleven digits only tell the package."""
        is_whole = re.fullmatch(rf"{NDC}:\d{{11}}", code)
        return self._agreed(self._public.listed_from(code[:-2], 100)) if is_whole else ()

    def _agreed(self, codes: Iterable[str]) -> Links:
        """The links that all of them have, apart from those that have none."""
        found = {links for code in codes if (links := self._public.links_of(code))}
        return found.pop() if len(found) == 1 else ()

    def _substance(self, lead: Lead) -> Links:
        listed = self._listed(lead) if system_of(lead.code) != NDC else ()
        return listed or _via(lead.route, self._builtin.drug_names.links(lead.name) or ())

    def _diagnosis(self, code: str) -> Links | None:
        found, system = self._public.links_of(code), system_of(code)
        is_modification = system in (ICD9CM, ICD10CM)
        if self._conditions.denies(code) or (found and (is_modification or system == ICD10WHO)):
            return found
        if not is_modification and (names := self.names_of(code)):
            if not self._conditions.is_current(names[0]):
                return found
            found = self._filled(found, self._conditions.named(names[0], code))
        same = self._leads_of(code, "same") if is_modification else self._leads_of(code, "self", "same")
        found = self._filled(found, _merged(self._condition(lead) for lead in same))
        ancestors = sorted(self._leads_of(code, "ancestor"), key=lambda lead: lead.distance)
        for _, level in groupby(ancestors, key=lambda lead: lead.distance):
            found = found or _merged(self._condition(lead) for lead in level)
        return found if found or is_modification else None

    def _condition(self, lead: Lead) -> Links:
        if lead.domain != "diagnosis":
            return ()
        if system_of(lead.code) in ("UMLS", "MESH", "HP"):
            return tuple(Link(node, lead.route) for node in self._conditions.targets.of_term(lead.code).values())
        # An ICD code has links by convention that its synonyms in other systems should not take.
        listed = self._listed(lead) if lead.relation == "self" or not lead.code.startswith("ICD") else ()
        named = () if lead.code.startswith("ICD") else self._conditions.named(lead.name, lead.code)
        return self._filled(listed, _via(lead.route, named))

    def _filled(self, found: Links, offered: Links) -> Links:
        """With the offered links of the node types that it lacks."""
        types = self._conditions.targets.types
        taken = {types.get(link.node) for link in found}
        return tuple(sorted((*found, *(link for link in offered if types.get(link.node) not in taken))))

    def _listed(self, lead: Lead) -> Links:
        return _via(lead.route, self._public.links_of(lead.code))

    def _leads_of(self, code: str, *relations: str) -> list[Lead]:
        leads = self._leads.get(code, ())
        # An NDC that lost a zero may be several products.
        if system_of(code) == NDC and len({lead.code for lead in leads if lead.relation == "self"}) > 1:
            return []
        return [lead for lead in leads if lead.relation in relations]


def _via(step: str, links: Iterable[Link]) -> Links:
    return tuple(link._replace(route=f"{step}>{link.route}") for link in links)


def _merged(groups: Iterable[Links]) -> Links:
    """Each link once, by its first route."""
    links: dict[tuple[str, str], Link] = {}
    for link in (link for group in groups for link in group):
        links.setdefault((link.node, link.outcome), link)
    return tuple(sorted(links.values()))
