"""The graph's types as people read them. The explorer's format.js does the same."""

import re


def type_in_words(type: str) -> str:
    """`SideEffect` is `side effect`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type).lower()


def plural(type: str) -> str:
    return type_in_words(type) + ("" if type == "Anatomy" else "es" if type.endswith("s") else "s")


def edge_in_words(type: str) -> str:
    """`TREATS_CtD` is `treats`."""
    if type == "GWAS_OF_GROUP":
        return "GWAS via codes"
    verb = re.sub(r"^([A-Z]+)_[A-Z]+[a-z][A-Z]+$", r"\1", type)
    return "GWAS hit" if verb == "GWAS" else verb.lower().replace("_", " ")
