"""The built-in routes from ICD-9-CM and ICD-10-CM codes to Disease, Symptom and SideEffect nodes."""

from collections.abc import Sequence
from pathlib import Path

from psev.core.codebook import CodeBook
from psev.core.graph import Node
from psev.loaders.mapping.icd.catalog import read_catalog
from psev.loaders.mapping.icd.files import VOCABULARY_FILES
from psev.loaders.mapping.icd.linking import Linker
from psev.loaders.mapping.icd.targets import Targets
from psev.loaders.mapping.icd.vocabulary import read_vocabulary

__all__ = ["VOCABULARY_FILES", "icd_codebook"]


def icd_codebook(sources: Path, nodes: Sequence[Node]) -> CodeBook:
    """Every known ICD code, with its links to `nodes` and its description."""
    vocabulary = read_vocabulary(sources)
    catalog = read_catalog(vocabulary.titles)
    links = Linker(catalog, vocabulary, Targets(vocabulary, nodes)).links()
    return CodeBook(links, catalog.descriptions)
