"""What a graph says of genes and of conditions, apart from any edge that ties the two together."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from psev.core.arrays import Bools, Floats, Ints
from psev.core.graph import Graph
from psev.core.identifiers import CONDITION_TYPES, DISEASE, GENE
from psev.engine.candidates.words import word_table
from psev.engine.sparse import lengths, ones_at, rarity, times_columns, unit_rows

# Every other type that genes are joined to is a set of genes, whose name says what they do.
_NOT_GENE_SETS = (GENE, "Anatomy", "Compound", *CONDITION_TYPES)
# A feature of fewer genes cannot generalise, and one of a larger share costs much and tells little.
_FEWEST_GENES, _LARGEST_SHARE, _ALWAYS_AFFORDABLE = 3, 0.1, 500
_DEGREE_WEIGHT = 0.2
_FAMILY = re.compile(r"\D{0,4}")


class Background:
    """The graph without its condition-gene and disease-disease edges, which nothing here can read."""

    def __init__(self, graph: Graph) -> None:
        self.names = [node.name for node in graph.nodes]
        self._types = np.array([node.type for node in graph.nodes])
        is_gene, is_condition, is_disease = map(self._is, ((GENE,), CONDITION_TYPES, (DISEASE,)))
        self.genes, self.conditions, self.diseases = map(np.flatnonzero, (is_gene, is_condition, is_disease))

        start, end = np.append(graph.source, graph.target), np.append(graph.target, graph.source)
        deleted = is_gene[start] & is_condition[end] | is_condition[start] & is_gene[end]
        deleted |= is_disease[start] & is_disease[end]
        _, type_of = np.unique([relation.type for relation in graph.relations], return_inverse=True)
        self._start, self._end = start[~deleted], end[~deleted]
        self._edge_type = np.tile(type_of[graph.relation], 2)[~deleted]

    @cached_property
    def gene_sets(self) -> tuple[list[str], csr_array]:
        """Their names, and (genes, sets)."""
        sets = np.flatnonzero(~self._is(_NOT_GENE_SETS))
        nothing = ones_at(sets[:0], sets[:0], (len(self.genes), len(self.names)))
        members = sum(self._gene_neighbours, nothing)[:, sets]
        used = np.unique(members.indices)
        return [self.names[node] for node in sets[used]], members[:, used]

    @cached_property
    def gene_profiles(self) -> csr_array:
        """(genes, features): neighbours by edge type, the words of its sets, its symbol's family, and its degrees."""
        set_names, members = self.gene_sets
        _, family = np.unique([_FAMILY.findall(self.names[gene])[0] for gene in self.genes], return_inverse=True)
        blocks = [
            *self._gene_neighbours,
            (members @ word_table(set_names)[1]).sqrt(),
            ones_at(np.arange(len(family)), family, (len(family), family.max() + 1)),
        ]
        degrees = np.log1p(np.stack([block.sum(axis=1) for block in blocks], axis=1))
        degrees = _DEGREE_WEIGHT * (degrees - degrees.mean(axis=0)) / (degrees.std(axis=0) + 1e-3)
        dense = csr_array(np.column_stack([degrees, np.ones(len(family))]).astype(np.float32))
        profiles: csr_array = hstack([*(_informative(block) for block in blocks if block.nnz), dense], format="csr")
        return profiles

    def likeness(self, anchors: Ints) -> tuple[Floats, int]:
        """(conditions, anchors): cosines between their neighbours, summed over edge types; and how many types."""
        rows = self.conditions.searchsorted(anchors)
        # A symptom is like the diseases that present it.
        itself = ones_at(np.arange(len(self.conditions)), self.conditions, (len(self.conditions), len(self.names)))
        total, types = np.zeros((len(self.conditions), len(anchors)), np.float32), 0
        for block in self._neighbours(self.conditions):
            if len(shared := np.unique(block[rows].indices)):
                profiles = (block + itself)[:, shared]
                profiles = unit_rows(times_columns(profiles, rarity(profiles[rows])))
                total += (profiles @ profiles[rows].T).toarray()
                types += 1
        return total, types

    @cached_property
    def _gene_neighbours(self) -> list[csr_array]:
        return list(self._neighbours(self.genes))

    def _neighbours(self, nodes: Ints) -> Iterator[csr_array]:
        """(nodes, all nodes), for each type of edge that they have."""
        row_of = np.full(len(self.names), -1, np.int32)
        row_of[nodes] = np.arange(len(nodes))
        own = row_of[self._start] >= 0
        row, end, edge_type = row_of[self._start[own]], self._end[own], self._edge_type[own]
        for each in np.flatnonzero(np.bincount(edge_type)):
            yield ones_at(row[edge_type == each], end[edge_type == each], (len(nodes), len(self.names)))

    def _is(self, types: tuple[str, ...]) -> Bools:
        return np.isin(self._types, types)


def _informative(block: csr_array) -> csr_array:
    weighted = times_columns(block, rarity(block))
    length = lengths(weighted)
    genes = np.bincount(block.indices, minlength=block.shape[1])
    kept = (genes >= _FEWEST_GENES) & (genes <= max(_LARGEST_SHARE * block.shape[0], _ALWAYS_AFFORDABLE))
    return unit_rows(weighted, float(np.median(length[length > 0])))[:, np.flatnonzero(kept)]
