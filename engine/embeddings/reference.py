"""gensim's skip-gram, which samples the pairs one by one as the paper did."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from psev.engine.embeddings.objective import Vectors
from psev.engine.embeddings.stays import Stays
from psev.engine.embeddings.twins import drawn

EPOCHS = 5


@dataclass(frozen=True)
class _Sentences:
    """gensim reads them once for each epoch."""

    parts: Callable[[], Iterable[Stays]]
    seed: int
    shares: csr_array | None
    draws: np.random.Generator  # goes on from epoch to epoch

    def __iter__(self) -> Iterator[list[int]]:
        random = np.random.default_rng(self.seed)
        for stays in self.parts():
            # Codes that have no order would otherwise come by number, and so beside their own kind.
            order = np.lexsort((random.random(len(stays.code)), stays.place, stays.owners()))
            code = stays.code[order] if self.shares is None else drawn(self.shares, stays.code[order], self.draws)
            yield from stays._replace(code=code).lists()
        if self.shares is not None:
            # These train nothing, but keep in the vocabulary a rare code that the first reading did not draw.
            yield from ([code] for code in range(self.shares.shape[0]))


def train_gensim(
    parts: Callable[[], Iterable[Stays]],
    codes: int,
    *,
    dimensions: int,
    window: int,
    negatives: int,
    seed: int,
    shares: csr_array | None = None,
) -> Vectors:
    """One worker, as only that gives the same vectors twice. Thinning out common codes would measure worse.

    With the `shares` of twins, each occurrence is read as a code that is drawn by them.
    """
    from gensim.models import Word2Vec

    options = {"vector_size": dimensions, "window": window, "negative": negatives, "seed": seed, "workers": 1}
    sentences = _Sentences(parts, seed, shares, np.random.default_rng([seed, 1]))
    model = Word2Vec(sentences, sg=1, epochs=EPOCHS, min_count=1, sample=0, **options)
    return vectors_of(model, codes)


def vectors_of(model: Any, codes: int) -> Vectors:
    """Of a Word2Vec whose words are the numbers of codes. A code that no stay has gets zeros."""
    inputs, outputs = np.zeros((2, codes, model.vector_size), np.float32)
    inputs[model.wv.index_to_key], outputs[model.wv.index_to_key] = model.wv.vectors, model.syn1neg
    return Vectors(inputs, outputs)
