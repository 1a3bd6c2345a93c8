"""The built-in routes from ICD-9-CM and ICD-10-CM codes to Disease, Symptom and SideEffect nodes."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from psev.core.codebook import CodeBook
from psev.core.graph import Node
from psev.loaders.mapping.icd.catalog import read_catalog
from psev.loaders.mapping.icd.files import VOCABULARY_FILES
from psev.loaders.mapping.icd.linking import Linker
from psev.loaders.mapping.icd.targets import Targets
from psev.loaders.mapping.icd.vocabulary import read_vocabulary

__all__ = ["VOCABULARY_FILES", "icd_codebook"]


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Collections that find no garbage among a million new objects would take a quarter of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def icd_codebook(sources: Path, nodes: Sequence[Node]) -> CodeBook:
    """Every known ICD code, with its links to `nodes` and its description."""
    vocabulary = read_vocabulary(sources)
    catalog = read_catalog(vocabulary.titles)
    links = Linker(catalog, vocabulary, Targets(vocabulary, nodes)).links()
    return CodeBook(links, catalog.descriptions)
