"""What known links and the GWAS Catalog say of a gene, in general and for one condition."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats, Ints
from psev.engine.candidates.conditions import Condition
from psev.engine.candidates.history import Catalog, Known
from psev.engine.candidates.words import Names
from psev.engine.sparse import lengths, ones_at, row_of

# In base pairs. Linkage is shorter, but a place is only the median of a gene's hits.
_REACH, _FARTHEST = 1e6, 4e6
_SHORT_GENE, _LONGEST_GENE = 2e4, 2e6
_MOST_NEIGHBOURS = 300
_SAME_NAME = 0.999
# Added to sizes, so that a set of two genes is neither a perfect match nor a strong vote.
_FEW_SHARED, _SMALL_SET = 5, 10


class Votes(NamedTuple):
    """How much each gene of a trait or of a disease counts for a condition."""

    related_traits: Floats  # (traits,)
    named_traits: Floats  # (traits,)
    related_diseases: Floats  # (diseases,)
    like_diseases: Floats  # (diseases,)


@dataclass(frozen=True, eq=False)
class Genetics:
    links: csr_array  # (diseases, genes)
    studied: csr_array  # (diseases, genes) the strength of the Catalog's evidence, from 0 to 1
    traits: list[str]
    trait_names: Names
    trait_genes: csr_array  # (traits, genes) likewise
    own_traits: csr_array  # (diseases, traits)
    nearby: csr_array  # (genes, genes) falls with their distance
    general: Floats  # (4, genes) significant traits, suggestive studies, span of hits, diseases

    @classmethod
    def of(cls, known: Known) -> "Genetics":
        catalog, (diseases, genes) = known.catalog, known.links.shape
        hits, firm, (hit, disease) = catalog.hits, catalog.firm, catalog.diseases.nonzero()
        mapped, significant = catalog.where(hits.is_mapped), catalog.where(hits.is_significant)
        trait_genes = (2 * firm.trait_genes(genes) + mapped.trait_genes(genes) + significant.trait_genes(genes)) / 4
        first, _, last = _places(mapped, genes)
        general = [
            firm.trait_genes(genes).sum(axis=0),
            suggestive_studies(catalog, genes),
            np.minimum(np.nan_to_num(last - first), _LONGEST_GENE) / _SHORT_GENE,
            known.links.sum(axis=0),
        ]
        return cls(
            known.links,
            (2 * firm.disease_genes(genes) + catalog.disease_genes(genes)) / 3,
            *(catalog.traits, Names.of(catalog.traits), trait_genes),
            ones_at(disease, hits.trait[hit], (diseases, len(catalog.traits))),
            _nearby(_places(catalog, genes)[1]),
            np.log1p(np.array(general, np.float32)),
        )

    def votes(self, condition: Condition, anchors: Ints, likeness: Floats) -> Votes:
        """A disease gets no votes from itself or from its own traits."""
        trait_weight, disease_weight = self._trait_weight.copy(), self._disease_weight.copy()
        if condition.disease is not None:
            trait_weight *= 1 - row_of(self.own_traits, condition.disease)
            disease_weight[condition.disease] = 0
        like = np.zeros_like(disease_weight)
        like[anchors] = likeness
        genes, seeds = self._own_genes(condition)
        return Votes(
            _squared_cosines(self.trait_genes, self._trait_squares, seeds) * trait_weight,
            self.trait_names.likeness(condition.name) ** 2 * trait_weight,
            _squared_cosines(self.links, self._disease_squares, genes) * disease_weight,
            like**2 * disease_weight,
        )

    def features(self, condition: Condition, votes: Votes) -> dict[str, Floats]:
        features = {
            "named_traits": relative(votes.named_traits @ self.trait_genes),
            "genes_of_like_diseases": relative(votes.like_diseases @ self.disease_genes),
        }
        if condition.genes is None:
            return features
        related = votes.related_traits @ self.trait_genes
        return features | {
            "related_traits": relative(related),
            "related_diseases": relative(votes.related_diseases @ self.links),
            "near_own_genes": np.log1p(3 * (self.nearby @ self._own_genes(condition)[1])),
            "near_related_traits": relative(self.nearby @ related),
            "named_by_own_studies": np.sign(self._studied(condition)),
        }

    def namesake_genes(self, name: str) -> Floats:
        """(genes,) 1 at the significant hits of the traits that have this name."""
        namesakes = (self.trait_names.likeness(name) > _SAME_NAME).astype(np.float32)
        return np.asarray(namesakes @ self.trait_genes.floor() > 0, np.float32)

    @cached_property
    def disease_genes(self) -> csr_array:
        """(diseases, genes), in which GWAS hits count for most."""
        weighted: csr_array = (3 * self.studied + self.links) / 4
        return weighted

    def _own_genes(self, condition: Condition) -> tuple[Floats, Floats]:
        """Its links, and the same weighted as in `disease_genes`."""
        genes = np.zeros(self.links.shape[1], np.float32) if condition.genes is None else condition.genes
        return genes, (3 * self._studied(condition) + genes) / 4

    def _studied(self, condition: Condition) -> Floats:
        if condition.genes is None or condition.disease is None:
            return np.zeros(self.links.shape[1], np.float32)
        return row_of(self.studied, condition.disease)

    @cached_property
    def _trait_squares(self) -> Floats:
        return lengths(self.trait_genes) ** 2

    @cached_property
    def _disease_squares(self) -> Floats:
        return lengths(self.links) ** 2

    @cached_property
    def _trait_weight(self) -> Floats:
        return np.asarray(1 / np.sqrt(self.trait_genes.sum(axis=1) + _SMALL_SET), np.float32)

    @cached_property
    def _disease_weight(self) -> Floats:
        return np.asarray(1 / np.sqrt(self._disease_squares + _SMALL_SET), np.float32)


def suggestive_studies(catalog: Catalog, genes: int) -> Floats:
    """(genes,) Weak hits fall at random, so they also measure how large a target a gene is."""
    weak = catalog.where(catalog.hits.is_mapped & ~catalog.hits.is_significant).hits
    return np.asarray(ones_at(weak.study, weak.gene, (weak.study.max(initial=0) + 1, genes)).sum(axis=0))


def relative(values: Floats, floor: float = 1) -> Floats:
    """The logarithm of each value over their mean, so that well and little studied conditions share one scale."""
    positive = np.maximum(values, 0)
    return np.asarray(np.log(positive / max(positive.mean(), 1e-20) + floor), np.float32)


def _squared_cosines(sets: csr_array, squares: Floats, genes: Floats) -> Floats:
    return np.asarray((sets @ genes) ** 2 / (squares + _FEW_SHARED) / (np.square(genes).sum() + _FEW_SHARED))


def _places(catalog: Catalog, genes: int) -> Floats:
    """(3, genes): the first, middle and last place of each gene's hits, or NaN."""
    hits = catalog.where(~np.isnan(catalog.hits.place)).hits
    ordered = hits.place[np.lexsort((hits.place, hits.gene))]
    placed, counts = np.unique(hits.gene, return_counts=True)
    starts, places = counts.cumsum() - counts, np.full((3, genes), np.nan)
    places[:, placed] = ordered[[starts, starts + counts // 2, starts + counts - 1]]
    return places


def _nearby(places: Floats) -> csr_array:
    order = np.argsort(places, kind="stable")[: np.count_nonzero(~np.isnan(places))]
    ordered = places[order]
    counts = np.minimum(ordered.searchsorted(ordered + _FARTHEST) - np.arange(len(order)) - 1, _MOST_NEIGHBOURS)
    left = np.repeat(np.arange(len(order)), counts)
    right = left + 1 + np.arange(len(left)) - np.repeat(counts.cumsum() - counts, counts)
    closeness = np.exp((ordered[left] - ordered[right]) / _REACH).astype(np.float32)
    pairs = (order[left].astype(np.int32), order[right].astype(np.int32))
    one_way = csr_array((closeness, pairs), shape=(len(places), len(places)))
    return csr_array(one_way + one_way.T)
