"""The candidates model as a run stores it."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from psev.app.storage.nested import load
from psev.app.storage.run import Run
from psev.core.arrays import Floats, Ints
from psev.engine.candidates.conditions import Condition
from psev.engine.candidates.discovery_ranker import DiscoveryRanker
from psev.engine.candidates.graph_ranker import GraphRanker
from psev.engine.sparse import row_of

FOLDER = "candidates"


@dataclass(frozen=True, eq=False)
class CandidateModel:
    discovery: DiscoveryRanker
    diseases: Ints  # (diseases,) nodes
    conditions: Ints  # (conditions,) nodes, ascending
    likeness: Floats  # (conditions, anchors)
    codes: list[str]  # the common diagnoses that map to no node
    code_likeness: Floats  # (codes, anchors)

    @classmethod
    def of(cls, run: Run) -> "CandidateModel":
        return run.model(FOLDER, partial(load, cls))

    @property
    def graph(self) -> GraphRanker:
        return self.discovery.ingredients.graph

    def node_condition(self, node: int, name: str, genes: Floats) -> Condition:
        """`genes` marks those that the graph associates with it."""
        disease, likeness = self._disease_of.get(node), self.likeness[self.conditions.searchsorted(node)]
        if disease is None:
            return self._other_condition(name, likeness, genes)
        has_genes = genes.any() or row_of(self.discovery.ingredients.genetics.studied, disease).any()
        return Condition(name, likeness, genes if has_genes else None, disease)

    def code_condition(self, code: str, description: str) -> Condition:
        row = self.code_rows.get(code)
        anchors, genes = self.graph.affinity.shape
        likeness = np.zeros(anchors, np.float32) if row is None else self.code_likeness[row]
        return self._other_condition(description, likeness, np.zeros(genes, np.float32))

    def _other_condition(self, name: str, likeness: Floats, genes: Floats) -> Condition:
        """GWAS edges reach only diseases, yet the Catalog may have studied this condition under the same name."""
        genes = np.maximum(genes, self.discovery.ingredients.genetics.namesake_genes(name))
        return Condition(name, likeness, genes if genes.any() else None)

    @cached_property
    def code_rows(self) -> dict[str, int]:
        return {code: row for row, code in enumerate(self.codes)}

    @cached_property
    def _disease_of(self) -> dict[int, int]:
        return {node: disease for disease, node in enumerate(self.diseases.tolist())}
