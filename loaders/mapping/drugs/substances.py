"""DrugBank and DrugCentral: the codes and names of each substance, and its node if it has one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from psev.core.codebook import CodeBook, Link
from psev.core.codes import DRUGBANK, NDC, RXNORM, UNII
from psev.core.graph import Node
from psev.loaders.mapping import files
from psev.loaders.mapping.drugs.tables import NOT_BESIDE, NOT_BY_NDC
from psev.loaders.mapping.files import read_columns, read_text


@dataclass(frozen=True)
class Substances:
    compounds: dict[str, str]
    """The name of each Compound node."""
    names: list[tuple[str, str]]
    """A preferred name and its substance's CURIE, which need not be a node."""
    synonyms: dict[str, list[str]]
    """By substance."""
    codebook: CodeBook


def read_substances(sources: Path, nodes: Sequence[Node]) -> Substances:
    found = Substances({node.id: node.name for node in nodes if node.type == "Compound"}, [], {}, CodeBook())
    for node in found.compounds:
        _link(found, node, node, "drugbank")
    _add_drugcentral(found, sources, _add_drugbank(found, sources))
    return found


def ndc_spellings(code: str) -> list[str]:
    """The 11-digit codes that an NDC can be: ten digits do not say which part is short, and numbers lose zeros."""
    system, _, digits = code.partition(":")
    if system != NDC or not digits.isdigit() or not 7 <= len(digits) <= 10:
        return []
    places = (0, 5, 9) if len(digits) == 10 else (0,)
    return [f"{NDC}:{digits[:place] + '0' + digits[place:]:0>11}" for place in places]


def _link(found: Substances, code: str, node: str, route: str) -> None:
    if node in found.compounds:
        links = found.codebook.links.get(code, ())
        if all(link.node != node for link in links):
            found.codebook.links[code] = tuple(sorted((*links, Link(node, route))))


def _add_drugbank(found: Substances, sources: Path) -> dict[str, str]:
    """Gives the substance of each DrugBank id. A graph may know a substance by an id that has since been merged."""
    substance_of: dict[str, str] = {}
    columns = ("DrugBank ID", "Accession Numbers", "Common name", "UNII", "Synonyms")
    for current, earlier, name, unii, synonyms in read_columns(sources / files.DRUGBANK_NAMES, *columns):
        ids = [f"{DRUGBANK}:{each}" for each in (current, *earlier.split(" | ")) if each.startswith("DB")]
        substance = next((each for each in ids if each in found.compounds), f"{DRUGBANK}:{current}")
        substance_of |= {each: each if each in found.compounds else substance for each in ids}
        found.names.append((name, substance))
        found.synonyms.setdefault(substance, []).extend((name, *synonyms.split(" | ")))
        if substance in found.compounds:
            for code in (*ids, *([f"{UNII}:{unii}"] if unii else [])):
                _link(found, code, substance_of.get(code, substance), "drugbank")
    return substance_of


def _add_drugcentral(found: Substances, sources: Path, substance_of: dict[str, str]) -> None:
    drugs: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, kind, identifier in read_columns(sources / files.DRUGCENTRAL_IDS, "DRUG_NAME", "ID_TYPE", "IDENTIFIER"):
        if kind in ("DRUGBANK_ID", "UMLSCUI", RXNORM, UNII):
            drugs[name][kind].append(identifier)
    ingredients: dict[str, str] = {}
    for name, ids in drugs.items():
        curies = (f"{DRUGBANK}:{each}" for each in ids["DRUGBANK_ID"])
        substances = {substance_of.get(curie, curie) for curie in curies}
        if len(substances) == 1 and _is_same_drug(found, name.lower(), ids[UNII], substance := substances.pop()):
            found.names.append((name, substance))
            if name not in NOT_BY_NDC:
                ingredients |= dict.fromkeys(ids["UMLSCUI"], substance)
            for code in (f"{system}:{each}" for system in (RXNORM, UNII) for each in ids[system]):
                if code not in found.codebook.links:
                    _link(found, code, substance, "drugcentral")
    _add_products(found, sources, ingredients)


def _add_products(found: Substances, sources: Path, ingredients: dict[str, str]) -> None:
    """`ingredients` gives the substance of each UMLS concept."""
    listed: dict[str, set[str]] = defaultdict(set)
    for cui, *products in filter(None, map(str.split, read_text(sources / files.INGREDIENT_NDCS).splitlines())):
        for product in products if cui in ingredients else ():
            listed[product].add(ingredients[cui])
    relatives = {f"{DRUGBANK}:{drug}": f"{DRUGBANK}:{relative}" for drug, relative in NOT_BESIDE.items()}
    for product, substances in listed.items():
        for substance in substances.difference(map(relatives.get, substances)):
            _link(found, f"{NDC}:{product}", substance, "ndc>drugcentral")


def _is_same_drug(found: Substances, name: str, uniis: list[str], substance: str) -> bool:
    """DrugCentral gives a drug's DrugBank id to its salts and esters, but also to other drugs that turn into it."""
    if substance not in found.compounds:
        return True
    known = (each.lower() for each in (found.compounds[substance], *found.synonyms.get(substance, ())))
    by_unii = (link for unii in uniis for link in found.codebook.links.get(f"{UNII}:{unii}", ()))
    return any(f"{name} ".startswith(f"{each} ") for each in known) or any(link.node == substance for link in by_unii)
