"""How good a similarity between codes is. Each measure gives one value for each code or stay."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Bools, Floats, Ints
from psev.engine.embeddings.stays import Stays
from psev.engine.psev.scores import best
from psev.engine.threads import spans

# From sets of codes (sets, codes) to each code's summed similarity to each set, as a new array.
Scorer = Callable[[csr_array], Floats]

NEIGHBOURS = 10
GUESSES = 50
_TILE_ROWS = 512


def by_cosine(points: Floats) -> Scorer:
    return lambda sets: (sets @ points) @ points.T


def nearest(scorer: Scorer, queries: Ints, among: Bools, count: int, apart: Ints) -> Ints:
    """(queries, count): the best codes `among`, less those that share the query's `apart`; -1 where they run out."""
    # Codes are numbered in ICD order, so ties broken by number would favour one chapter.
    ties = np.random.default_rng(0).permutation(len(among))
    found = np.full((len(queries), count), -1)
    for tile in spans(len(queries), _TILE_ROWS):
        rows = queries[tile]
        sets = csr_array((np.ones(len(rows), np.float32), (np.arange(len(rows)), rows)), (len(rows), len(among)))
        for row, query, scores in zip(found[tile], rows, scorer(sets), strict=True):
            allowed = np.flatnonzero(among & (apart != apart[query]))
            chosen = allowed[best(scores[allowed], count, ties[allowed])]
            row[: len(chosen)] = chosen
    return found


def same_group(scorer: Scorer, group: Ints, apart: Ints) -> Floats:
    """For each code with a group (not -1), the share of its nearest codes that are in it."""
    queries = np.flatnonzero(group >= 0)
    found = nearest(scorer, queries, np.ones(len(group), bool), NEIGHBOURS, apart)
    return np.asarray(((group[found] == group[queries, None]) & (found >= 0)).mean(axis=1))


class Riddles(NamedTuple):
    """Stays that each lack one code."""

    shown: csr_array  # (stays, codes)
    hidden: Ints  # (stays,)

    @classmethod
    def of(cls, stays: Stays, codes: int, seed: int) -> "Riddles":
        entries = stays.starts[:-1] + np.random.default_rng(seed).integers(np.diff(stays.starts))
        shown = stays.has(codes)
        shown.data[entries] = 0
        shown.eliminate_zeros()
        return cls(shown.astype(np.float32), stays.code[entries])

    def solved(self, scorer: Scorer) -> Floats:
        """Whether the hidden code is among the best guesses; where it ties for the last places, the chance of that."""
        chances = []
        for tile in spans(len(self.hidden), _TILE_ROWS):
            scores = scorer(self.shown[tile])
            scores[self.shown[tile].nonzero()] = -np.inf
            own = np.take_along_axis(scores, self.hidden[tile, None], axis=1)
            chances.append((GUESSES - (scores > own).sum(axis=1)) / (scores == own).sum(axis=1))
        return np.asarray(np.clip(np.concatenate(chances), 0, 1))
