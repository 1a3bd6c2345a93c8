"""Ranks genes for a condition without reading any of its own links, or any of theirs.

Two ridge regressions in a row, which is the two-step method for new pairs of new things. The first
learns what the genes of each anchor disease look like. The second writes a condition as a mixture
of the other anchors. Links are only ever labels: the features come from `Background`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats, Ints
from psev.engine.candidates.background import Background
from psev.engine.candidates.conditions import Condition, Scores
from psev.engine.candidates.ridge import FOLDS, gene_folds, held_out_fit
from psev.engine.candidates.words import Names
from psev.engine.sparse import unit_rows

PARTS = ("like_diseases", "named_gene_sets")
_PENALTY, _INTERCEPT = 0.5, 0.1
_NAME_WEIGHT = 0.25


@dataclass(frozen=True, eq=False)
class GraphRanker:
    anchors: Ints  # (anchors,) places among the diseases
    anchor_names: Names
    views: int  # how many cosines a likeness sums, that of names included
    kernel: Floats  # (anchors, anchors)
    affinity: Floats  # (anchors, genes) how much each gene looks like the other genes of each anchor
    set_names: Names
    members: csr_array  # (genes, sets)
    usual: Floats  # (parts, genes) their means over the anchors

    @classmethod
    def fit(
        cls, background: Background, anchors: Sequence[Condition], views: int, labels: Floats, threads: int
    ) -> "GraphRanker":
        """`labels` is (anchors, genes)."""
        names, (set_names, members) = Names.of([each.name for each in anchors]), background.gene_sets
        kernel = np.array([each.likeness + names.likeness(each.name) for each in anchors]) / views
        affinity = held_out_fit(background.gene_profiles, labels, threads)
        places = np.array([each.disease for each in anchors])
        ranker = cls(places, names, views, kernel, affinity, Names.of(set_names), unit_rows(members), np.empty(0))
        spread = np.mean([ranker._named(each).std() for each in anchors])
        ranker = replace(ranker, members=ranker.members * np.float32(_NAME_WEIGHT / max(spread, 1e-6)))
        return replace(ranker, usual=np.mean([ranker.features(each) for each in anchors], axis=0))

    def scores(self, condition: Condition) -> Scores:
        popularity = self.usual.sum(axis=0)
        return Scores(popularity, dict(zip(PARTS, self.features(condition) - self.usual, strict=True)))

    def features(self, condition: Condition) -> Floats:
        """(parts, genes). Their sum is the score."""
        mixed = self.mixed(condition)
        # Within a fold, so that not even the scale depends on a gene's own labels.
        for genes in self._folds:
            mixed[genes] /= max(mixed[genes].std(), 1e-12)
        return np.stack([mixed, self._named(condition)])

    def likeness(self, condition: Condition) -> Floats:
        """(anchors,) from 0 to 1, and 0 at the condition itself."""
        likeness = (condition.likeness + self.anchor_names.likeness(condition.name)) / self.views
        return np.where(self.anchors == condition.disease, 0, likeness)

    def mixed(self, condition: Condition) -> Floats:
        """(genes,) the affinities of the other anchors, mixed as they mix into this condition."""
        others = np.flatnonzero(self.anchors != condition.disease)
        system = self.kernel[np.ix_(others, others)] + _INTERCEPT + _PENALTY * np.eye(len(others))
        weights = np.zeros(len(self.anchors), np.float32)
        weights[others] = np.linalg.solve(system, self.likeness(condition)[others] + _INTERCEPT)
        return np.asarray(np.einsum("a,ag->g", weights, self.affinity))

    def _named(self, condition: Condition) -> Floats:
        return np.asarray(self.members @ self.set_names.likeness(condition.name) ** 2)

    @cached_property
    def _folds(self) -> list[Ints]:
        folds = gene_folds(self.affinity.shape[1])
        return [np.flatnonzero(folds == fold) for fold in range(FOLDS)]
