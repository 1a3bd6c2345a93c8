"""Node types, edge types and CURIEs, named as Hetionet's Neo4j database names them."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

GENE = "Gene"
DISEASE = "Disease"
SYMPTOM = "Symptom"
SIDE_EFFECT = "SideEffect"

# One condition can be a node of each of these types. The first says most about it.
CONDITION_TYPES = (DISEASE, SYMPTOM, SIDE_EFFECT)
GWAS_EDGE = "GWAS_DgG"

# Prefixes for the types whose Hetionet identifiers have none.
_PREFIXES = {
    "Compound": "DRUGBANK",
    "Gene": "NCBIGene",
    "Pathway": "PathwayCommons",
    "PharmacologicClass": "NDFRT",
    SIDE_EFFECT: "UMLS",
    SYMPTOM: "MESH",
}

NODE_TYPES = tuple(
    sorted({*_PREFIXES, DISEASE, "Anatomy", "BiologicalProcess", "CellularComponent", "MolecularFunction"})
)

_METAEDGES = {
    "ASSOCIATES": "DaG",
    "BINDS": "CbG",
    "CAUSES": "CcSE",
    "COVARIES": "GcG",
    "DOWNREGULATES": "AdG CdG DdG",
    "EXPRESSES": "AeG",
    "INCLUDES": "PCiC",
    "INTERACTS": "GiG",
    "LOCALIZES": "DlA",
    "PALLIATES": "CpD",
    "PARTICIPATES": "GpBP GpCC GpMF GpPW",
    "PRESENTS": "DpS",
    "REGULATES": "GrG",
    "RESEMBLES": "CrC DrD",
    "TREATS": "CtD",
    "UPREGULATES": "AuG CuG DuG",
}
_NO_LETTERS = re.compile(r"[\W_]+")


def fold(name: str) -> str:
    """What is left of a name without its letter case, spaces and punctuation."""
    return _NO_LETTERS.sub("", unicodedata.normalize("NFKC", name)).casefold()


def did_you_mean(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A question that offers the nearest known name, or nothing if none is near."""
    by_fold = {fold(candidate): candidate for candidate in known}
    nearest = get_close_matches(fold(name), by_fold, n=1, cutoff=cutoff)
    return f"Did you mean '{by_fold[nearest[0]]}'? " if nearest else ""


_NODE_TYPES = {fold(name): name for name in NODE_TYPES}
_EDGE_TYPES = {
    fold(spelling): f"{verb}_{metaedge}"
    for verb, metaedges in _METAEDGES.items()
    for metaedge in metaedges.split()
    for spelling in (metaedge, verb + metaedge)
}


def node_type(kind: str) -> str:
    """`Side Effect` is `SideEffect`. A kind that Hetionet lacks only loses its spaces."""
    return _NODE_TYPES.get(fold(kind), kind.replace(" ", ""))


def edge_type(metaedge: str) -> str:
    """`DaG` is `ASSOCIATES_DaG`. A metaedge that Hetionet lacks keeps its name."""
    return _EDGE_TYPES.get(fold(metaedge), metaedge)


def node_curie(type: str, identifier: str) -> str:
    """`Gene` and `79068` give `NCBIGene:79068`."""
    if ":" in identifier:
        return identifier
    if type == "Pathway" and identifier.startswith("WP"):
        return f"WIKIPATHWAYS:{identifier}"
    return f"{_PREFIXES.get(type, type)}:{identifier}"


def hetionet_curie(text: str) -> str:
    """`Gene::79068` is `NCBIGene:79068`. Any other text stays as it is."""
    kind, separator, identifier = text.partition("::")
    return node_curie(node_type(kind), identifier) if separator else text
