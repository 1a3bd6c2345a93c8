"""D2D and its baselines, all trained on the same stays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from psev.app.evaluation.figures import Figure
from psev.app.models.embeddings.corpus import Corpus
from psev.app.models.embeddings.fitting import Fitted, fit, sampled
from psev.core.arrays import Floats, Ints
from psev.core.settings.embeddings import EmbeddingSettings
from psev.engine.embeddings import networks
from psev.engine.embeddings.measures import Scorer, by_cosine
from psev.engine.embeddings.objective import Vectors
from psev.engine.embeddings.spaces import points_of
from psev.engine.embeddings.spectral import ppmi_svd
from psev.engine.evaluation.folds import ratio_interval

D2D, DAG2D, FREQUENCY = "D2D", "DAG2D", "frequency"
GENSIM_STAYS = 500_000
_SVD_ROUNDS = 6
_ANY_DISTANCE = 2**30
_ABOUT_TWINS = (
    "The records use several systems. Every method sees counts shared among twins. Neighbours and hidden codes are "
    "sought within a code's own system. A held-out gene is easier to find where a twin's group keeps it."
)


@dataclass(frozen=True, eq=False)
class Methods:
    corpus: Corpus
    settings: EmbeddingSettings

    @cached_property
    def fitted(self) -> Fitted:
        return fit(self.corpus, self.settings.model_copy(update={"trainer": "counts"}))

    @cached_property
    def vectors(self) -> dict[str, Vectors]:
        corpus, settings = self.corpus, self.settings
        svd = ppmi_svd(
            self.fitted.counts,
            settings.dimensions,
            rounds=_SVD_ROUNDS,
            seed=settings.seed,
            threads=corpus.inputs.threads,
        )
        return {D2D: self.fitted.vectors, "gensim": sampled(corpus, settings, GENSIM_STAYS), "SVD of positive PMI": svd}

    @cached_property
    def counted(self) -> dict[str, Scorer]:
        counts = (self.corpus.counts(_ANY_DISTANCE), self.corpus.stays, self.corpus.size)
        return {
            "relative risk": networks.by_relative_risk(*counts),
            "phi": networks.by_phi(*counts),
            FREQUENCY: networks.by_frequency(self.corpus.stays),
        }

    def embedded(self, *, borrow: bool) -> dict[str, Scorer]:
        """Every method's vectors get the same treatment."""
        family = self.corpus.family if borrow else None
        return {name: by_cosine(points_of(vectors, family)) for name, vectors in self.vectors.items()}

    @property
    def notes(self) -> list[str]:
        notes = [f"gensim saw only {GENSIM_STAYS:,} of the stays."] * (self.corpus.size > GENSIM_STAYS)
        return notes + [_ABOUT_TWINS] * self.corpus.twins.exist


def mean_figure(condition: str, measure: str, method: str, values: Floats, clusters: Ints) -> Figure:
    """Values of one cluster are not independent, so the interval draws whole clusters."""
    numbers = np.unique(clusters, return_inverse=True)[1]
    low, high = ratio_interval(np.bincount(numbers, values).astype(float), np.bincount(numbers).astype(float))
    return Figure(condition, measure, method, float(values.mean()), method != D2D, low, high)
