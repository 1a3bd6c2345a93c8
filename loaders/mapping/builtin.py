"""Everything that the open vocabularies say about one graph."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from psev.core.graph import Node
from psev.loaders.mapping.drugs import DrugNames, read_substances
from psev.loaders.mapping.icd import Conditions
from psev.loaders.mapping.labs import lab_codebook


class Builtin:
    def __init__(self, sources: Path, nodes: Sequence[Node]) -> None:
        self.conditions = Conditions(sources, nodes)
        self._substances = read_substances(sources, nodes)
        labs = lab_codebook(sources, nodes, self.conditions)
        self.codebook = self.conditions.codebook() | self._substances.codebook | labs

    @cached_property
    def drug_names(self) -> DrugNames:
        return DrugNames(self._substances)
