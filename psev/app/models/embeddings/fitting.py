"""D2D as the settings ask for it, and the choice of settings on held-out stays."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array, vstack

from psev.app.models.embeddings.corpus import MIN_STAYS, Corpus
from psev.core.arrays import Bools, Floats, Ints
from psev.core.errors import TooLittleDataError
from psev.core.settings.embeddings import EmbeddingSettings
from psev.engine.embeddings.measures import Riddles, by_cosine
from psev.engine.embeddings.objective import Vectors
from psev.engine.embeddings.reference import train_gensim
from psev.engine.embeddings.spaces import points_beside, points_of
from psev.engine.embeddings.training import GeneProfiles, Training, train_d2d, train_dag2d

# The tenth of the people that settings are chosen on, and the tenth that figures are reported on.
FOR_TUNING, FOR_TESTING = 1, 0
_FOLDS = 10
_MOST_RIDDLES = 20_000
_CHOICES = {"window": (2, 5, 8, 15, 30), "dimensions": (25, 50, 100, 200, 400)}
_NEGATIVES = {"counts": 1, "gensim": 5}


@dataclass(frozen=True, eq=False)
class Fitted:
    corpus: Corpus
    settings: EmbeddingSettings
    counts: csr_array
    vectors: Vectors

    def points(self, vectors: Vectors | None = None) -> Floats:
        """Those of D2D's vectors, or of another method's."""
        return points_of(vectors or self.vectors, self.corpus.family if self.settings.borrow else None)

    def with_genes(self, genes: GeneProfiles) -> tuple[Floats, Floats]:
        """DAG2D's points of the codes and of the gene profiles."""
        training = training_of(self.settings, self.corpus.inputs.threads)
        with self.corpus.inputs.progress.stage("Training DAG2D", training.steps) as advance:
            codes, profiles = train_dag2d(self.counts, genes, self.vectors, training, advance)
        return self.points(codes), points_beside(codes, profiles)


def training_of(settings: EmbeddingSettings, threads: int) -> Training:
    negatives = settings.negatives or _NEGATIVES["counts"]
    return Training(settings.dimensions, negatives, settings.steps, settings.seed, threads)


def fit(corpus: Corpus, settings: EmbeddingSettings) -> Fitted:
    counts = corpus.counts(settings.window)
    if settings.trainer == "gensim":
        return Fitted(corpus, settings, counts, sampled(corpus, settings))
    with corpus.inputs.progress.stage("Training D2D", settings.steps) as advance:
        return Fitted(
            corpus, settings, counts, train_d2d(counts, training_of(settings, corpus.inputs.threads), advance)
        )


def sampled(corpus: Corpus, settings: EmbeddingSettings, most_stays: int | None = None) -> Vectors:
    options = settings.model_dump(include={"dimensions", "window", "seed"})
    negatives = settings.negatives or _NEGATIVES["gensim"]
    options["shares"] = corpus.twins.shares(corpus.stays) if corpus.twins.exist else None
    with corpus.inputs.progress.stage("Training with gensim"):
        return train_gensim(partial(corpus.each_part, most_stays), len(corpus.codes), negatives=negatives, **options)


def split(corpus: Corpus, fold: int, seed: int) -> tuple[Corpus, Riddles]:
    """The stays to train on, and those of a tenth of the people with one code hidden.

    Tuning sees nothing of the people that are kept for testing.
    """
    held = corpus.of_people(partial(_in_folds, folds=(fold,)))
    if held.size < MIN_STAYS // _FOLDS:
        raise TooLittleDataError("Too few stays: a tenth cannot be held out.", "Load more records, or do not tune.")
    samples = held.each_part(_MOST_RIDDLES)
    shown, hidden = zip(*(Riddles.of(stays, len(corpus.codes), seed) for stays in samples), strict=True)
    others = tuple(set(range(_FOLDS)) - {fold, FOR_TESTING})
    return corpus.of_people(partial(_in_folds, folds=others)), Riddles(csr_array(vstack(shown)), np.concatenate(hidden))


def tuned(corpus: Corpus, settings: EmbeddingSettings) -> EmbeddingSettings:
    """The window, and then the dimensions, that find most hidden codes. The given ones stay unless they are beaten."""
    rest, riddles = split(corpus, FOR_TUNING, settings.seed)

    def found(tried: EmbeddingSettings) -> float:
        return float(riddles.solved(rest.twins.within_systems(by_cosine(fit(rest, tried).points()))).mean())

    most = found(settings)
    for name, values in _CHOICES.items():
        for tried in [
            settings.model_copy(update={name: value}) for value in values if value != getattr(settings, name)
        ]:
            if (share := found(tried)) > most:
                most, settings = share, tried
    return settings


def _in_folds(people: Ints, folds: tuple[int, ...]) -> Bools:
    return np.isin(people % _FOLDS, folds)
