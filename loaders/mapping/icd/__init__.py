"""The built-in routes from diagnosis codes and names to Disease, Symptom and SideEffect nodes."""

from collections.abc import Sequence
from pathlib import Path

from psev.core.codebook import CodeBook, Link
from psev.core.codes import ICD_SYSTEMS, SNOMED, nearest_listed, system_of
from psev.core.graph import Node
from psev.loaders.mapping.icd.catalog import read_catalog
from psev.loaders.mapping.icd.linking import Linker, as_links
from psev.loaders.mapping.icd.snomed import read_concept_name
from psev.loaders.mapping.icd.targets import Targets
from psev.loaders.mapping.icd.vocabulary import read_vocabulary
from psev.loaders.mapping.icd.who import as_modification, who_codebook


class Conditions:
    """What the disease vocabularies say about one graph's nodes."""

    def __init__(self, sources: Path, nodes: Sequence[Node]) -> None:
        self.vocabulary = read_vocabulary(sources)
        self.targets = Targets(self.vocabulary, nodes)
        self._catalog = read_catalog(self.vocabulary.titles)
        self._linker = Linker(self._catalog, self.vocabulary, self.targets)

    def modifications(self) -> CodeBook:
        """Every known ICD-9-CM and ICD-10-CM code, with its links and its description."""
        return CodeBook(self._linker.links(), self._catalog.descriptions)

    def codebook(self) -> CodeBook:
        """Those, WHO's ICD-10, and the SNOMED CT codes that an ontology matches exactly."""
        book = self.modifications()
        cited = (code for code in self.vocabulary.references if code.startswith(SNOMED))
        snomed = {code: links for code in cited if (links := as_links(self._linker.exact_routes(code)))}
        return book | who_codebook(book, self.named) | CodeBook(snomed)

    def named(self, name: str, code: str = "") -> tuple[Link, ...]:
        """The links of a concept of this name. With its code, the terms that cite it count too."""
        wording = read_concept_name(name)
        return as_links(self._linker.own_routes(code, wording)) if wording else ()

    @staticmethod
    def is_current(name: str) -> bool:
        """Whether a name says that the patient has something now."""
        return read_concept_name(name) is not None

    def denies(self, code: str) -> bool:
        """Whether an ICD code is one of history, screening or the like, which no other source may link."""
        listed = system_of(code) in ICD_SYSTEMS and nearest_listed(as_modification(code), self._catalog.known)
        return not self._linker.is_active(listed) if listed else False
