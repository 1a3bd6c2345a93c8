"""Ranks genes by how likely they are to be linked to a condition next: a weighted sum of logarithmic features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats
from psev.engine.candidates.choice import Choice, fit_weights
from psev.engine.candidates.conditions import Condition, Scores
from psev.engine.candidates.genetics import Genetics, Votes, relative, suggestive_studies
from psev.engine.candidates.graph_ranker import GraphRanker
from psev.engine.candidates.history import Exercise, Known, exercises
from psev.engine.candidates.ridge import held_out_fit
from psev.engine.sparse import row_of
from psev.engine.threads import in_threads

# On earlier dates this share of popularity found as many genes as all of it, and far fewer of the wrong disease.
_POPULARITY_KEPT = 0.7
_FLOOR = 0.5


@dataclass(frozen=True, eq=False)
class Blend:
    parts: list[str]
    weights: Floats  # (parts,)
    usual: Floats  # (parts, genes) their means over the anchors
    popularity: Floats  # (genes,)


@dataclass(frozen=True, eq=False)
class Ingredients:
    graph: GraphRanker
    genetics: Genetics
    looks: Floats  # (3, genes) how much a gene looks like one with links, with GWAS hits, and with suggestive ones

    def votes(self, condition: Condition) -> Votes:
        return self.genetics.votes(condition, self.graph.anchors, self.graph.likeness(condition))

    def specific(self, condition: Condition) -> dict[str, Floats]:
        features = self.genetics.features(condition, self.votes(condition))
        features["like_diseases"] = relative(self.graph.mixed(condition), _FLOOR)
        if condition.genes is not None:
            own = self.graph.affinity[self.graph.anchors == condition.disease].sum(axis=0)
            features["like_own_genes"] = relative(own, _FLOOR)
        return features

    def general(self) -> Floats:
        return np.concatenate([self.genetics.general, self.looks])


@dataclass(frozen=True, eq=False)
class DiscoveryRanker:
    ingredients: Ingredients
    taught_by: str
    with_genes: Blend
    without_genes: Blend

    @classmethod
    def fit(
        cls,
        graph: GraphRanker,
        profiles: csr_array,
        known: Known,
        anchors: Sequence[Condition],
        as_codes: Sequence[Condition],
        threads: int,
    ) -> "DiscoveryRanker":
        """`as_codes` are the anchors with only a name and comorbidities. They teach what to do without genes."""
        genes = known.links.shape[1]
        counts = [known.catalog.trait_genes(genes).sum(axis=0), suggestive_studies(known.catalog, genes)]
        looks = [graph.affinity.sum(axis=0), *held_out_fit(profiles, np.log1p(counts), threads)]
        now = Ingredients(graph, Genetics.of(known), np.array([relative(each, _FLOOR) for each in looks]))
        taught_by, lessons = exercises(known)
        pasts = [(replace(now, genetics=Genetics.of(each.known)), each) for each in lessons]
        blends = in_threads(lambda conditions: _blend(now, pasts, conditions), [anchors, as_codes], threads)
        return cls(now, taught_by, *blends)

    def scores(self, condition: Condition) -> Scores:
        blend = self.without_genes if condition.genes is None else self.with_genes
        features = self.ingredients.specific(condition)
        rows = zip(blend.parts, blend.weights, blend.usual, strict=True)
        return Scores(blend.popularity, {part: weight * (features[part] - usual) for part, weight, usual in rows})


def _blend(now: Ingredients, pasts: Sequence[tuple[Ingredients, Exercise]], conditions: Sequence[Condition]) -> Blend:
    parts, general = list(now.specific(conditions[0])), now.general()
    usual = sum(np.array(list(now.specific(each).values())) for each in conditions) / np.float32(len(conditions))
    choices = [each for seed, past in enumerate(pasts) for each in _choices(*past, conditions, seed)]
    weights = fit_weights(choices, len(parts), len(general))
    popularity = _POPULARITY_KEPT * (weights @ np.concatenate([usual, general]))
    return Blend(parts, weights[: len(parts)], np.asarray(usual), popularity - popularity.mean())


def _choices(then: Ingredients, exercise: Exercise, conditions: Sequence[Condition], seed: int) -> Iterator[Choice]:
    general = then.general()
    for condition, disease in zip(conditions, then.graph.anchors.tolist(), strict=True):
        answers, barred = row_of(exercise.answers, disease) > 0, row_of(exercise.barred, disease) > 0
        if not answers.any():
            continue
        if condition.genes is None:
            # A code has no studies, so what the disease's own have named would flatter popularity.
            barred |= row_of(then.genetics.studied, disease) > 0
        else:
            condition = replace(condition, genes=row_of(exercise.known.links, disease))
        features = np.array([*then.specific(condition).values(), *general])
        yield Choice.drawn(features, answers, barred, (seed, disease))
