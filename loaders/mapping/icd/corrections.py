"""Model-written additions to the vocabularies, for what no general rule gets right."""

# Code patterns, and the names of what they stand for. `?` is any character, and a pattern covers its
# subcodes. No name means no link. A code takes every row that it matches.
ADDITIONS: tuple[tuple[str, str, str], ...] = (
    # ICD-9-CM, ICD-10-CM, name
    ("250.?[02]", "E11", "type 2 diabetes mellitus"),
    ("250.?[13]", "E10", "type 1 diabetes mellitus"),
)

# Disease Ontology files these under a disease that they are no form of.
NOT_SUBTYPES = frozenset(
    {
        "DOID:6432",  # pulmonary hypertension
        "DOID:10762",  # portal hypertension
    }
)

# Names that say too little to be worth a link, or whose meaning changes with their qualifier.
VAGUE_NAMES = ("disease", "syndrome")
