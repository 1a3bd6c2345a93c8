"""Which edges say that a gene is associated with a condition."""


def is_association(edge_type: str) -> bool:
    """Any edge between the two does, unless it only reports that the gene's expression differs."""
    return "REGULATES" not in edge_type.upper()
