"""What is known about diseases' genes, and what was known earlier: the past is the ranker's exercise book."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Bools, Floats, Ints
from psev.engine.sparse import minus, ones_at, union

# The shares of the Catalog's disease-gene pairs that are known at the start of each exercise.
_CUTS = (0.4, 0.6, 0.8)
_FEWEST_DATED_PAIRS = 200


class Hits(NamedTuple):
    """Columns with a row for each association and gene."""

    trait: Ints
    gene: Ints
    study: Ints
    day: Floats  # NaN if it has no date
    place: Floats  # along the genome, with the chromosomes far apart; NaN if unknown
    is_significant: Bools
    is_mapped: Bools  # as a GWAS edge's gene is; otherwise only the authors name it


@dataclass(frozen=True, eq=False)
class Catalog:
    traits: list[str]
    hits: Hits
    diseases: csr_array  # (hits, diseases) 1 where it is an association with the risk of that disease

    def where(self, kept: Bools) -> "Catalog":
        return Catalog(self.traits, Hits._make(each[kept] for each in self.hits), self.diseases[np.flatnonzero(kept)])

    @property
    def firm(self) -> "Catalog":
        """The hits that make GWAS edges."""
        return self.where(self.hits.is_significant & self.hits.is_mapped)

    def disease_genes(self, genes: int) -> csr_array:
        hit, disease = self.diseases.nonzero()
        return ones_at(disease, self.hits.gene[hit], (self.diseases.shape[1], genes))

    def trait_genes(self, genes: int) -> csr_array:
        return ones_at(self.hits.trait, self.hits.gene, (len(self.traits), genes))


@dataclass(frozen=True, eq=False)
class Known:
    links: csr_array  # (diseases, genes) every association in the graph
    curated: csr_array  # those that are not only psev's own GWAS edges
    attested: csr_array  # those with a source other than the Catalog
    catalog: Catalog


class Exercise(NamedTuple):
    known: Known
    answers: csr_array  # (diseases, genes) what there was to find
    barred: csr_array  # what is neither a right answer nor a wrong one


def exercises(known: Known) -> tuple[str, list[Exercise]]:
    """By `dates` if the Catalog has enough of them, else by `hidden links`."""
    firm = known.catalog.firm
    hit, disease = firm.diseases.nonzero()
    dated = np.argsort(firm.hits.day[hit], kind="stable")[: np.count_nonzero(~np.isnan(firm.hits.day[hit]))]
    pairs = disease.astype(np.int64) * known.links.shape[1] + firm.hits.gene[hit]
    first_days = firm.hits.day[hit][dated[np.unique(pairs[dated], return_index=True)[1]]]
    if len(first_days) >= _FEWEST_DATED_PAIRS:
        rewound = [_rewound(known, day) for day in np.unique(np.quantile(first_days, _CUTS))]
        if sum(each.answers.nnz for each in rewound) >= _FEWEST_DATED_PAIRS:
            return "dates", rewound
    return "hidden links", list(_with_hidden_links(known))


def _rewound(known: Known, day: float) -> Exercise:
    """The graph's links have no dates, but those that the Catalog first names after the day are taken to be later."""
    genes, catalog = known.links.shape[1], known.catalog
    past = catalog.where(~(catalog.hits.day > day))
    answers = minus(minus(catalog.firm.disease_genes(genes), past.firm.disease_genes(genes)), known.attested)
    later = minus(catalog.where(catalog.hits.is_significant).disease_genes(genes), past.disease_genes(genes))
    links = minus(known.links, union(answers, later))
    return Exercise(replace(known, links=links, catalog=past), answers, union(links, known.attested))


def _with_hidden_links(known: Known) -> Iterator[Exercise]:
    disease, gene = known.links.nonzero()
    hit, hit_disease = known.catalog.diseases.nonzero()
    fold = np.random.default_rng(0).permutation(len(gene)) % len(_CUTS)
    for each in range(len(_CUTS)):
        answers = ones_at(disease[fold == each], gene[fold == each], known.links.shape)
        links, kept = minus(known.links, answers), np.ones(len(known.catalog.hits.gene), bool)
        if len(hit):
            kept[hit[answers[hit_disease, known.catalog.hits.gene[hit]] > 0]] = False
        yield Exercise(replace(known, links=links, catalog=known.catalog.where(kept)), answers, links)
