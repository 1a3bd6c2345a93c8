"""Equations 2 and 4 with negative sampling, in expectation, as matrix products."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from psev.core.arrays import Floats, Ints
from psev.engine.compiled import compiled
from psev.engine.threads import in_threads, spans

NOISE_POWER = 0.75
_TILE_ROWS = 256
_TILE_COLUMNS = 2048
_PIECES = 16


class Vectors(NamedTuple):
    inputs: Floats  # (rows, dimensions)
    outputs: Floats  # (codes, dimensions)


def totals_of(counts: csr_array) -> Floats:
    return np.asarray(counts.sum(axis=1), np.float32)


def noise_of(totals: Floats) -> Floats:
    """word2vec's distribution of negative samples."""
    weights = totals ** np.float32(NOISE_POWER)
    return np.asarray(weights / weights.sum())


@dataclass(frozen=True, eq=False)
class Objective:
    """The sum over rows i and codes j of

        copies[i] (C[i, j] log s(x) + negatives C[i].sum() noise[j] log s(-x)),  x = inputs[i] . outputs[j]

    where s is the logistic function. A row is a code, or all genes that have the same codes.
    """

    counts: csr_array  # (rows, codes) C, in float32 with sorted indices; the codes' own rows come first
    copies: Floats  # (rows,)
    negatives: int

    @cached_property
    def totals(self) -> Floats:
        return totals_of(self.counts)

    def gradient(self, at: Vectors, threads: int) -> Vectors:
        """That of an input vector is for one of its copies."""
        rows, codes = self.counts.shape
        halved = at.outputs / 2
        negatives, noise = self.totals * np.float32(self.negatives), noise_of(self.totals[:codes])
        of_inputs, copied = np.zeros_like(at.inputs), at.inputs * self.copies[:, None]
        tiles = spans(rows, _TILE_ROWS)

        def of_piece(first: int) -> Floats:
            of_outputs = np.zeros_like(at.outputs)
            for tile in tiles[first::_PIECES]:
                cursors, ends = self.counts.indptr[:-1][tile].copy(), self.counts.indptr[1:][tile]
                for span in spans(codes, _TILE_COLUMNS):
                    slopes = at.inputs[tile] @ halved[span].T
                    np.tanh(slopes, out=slopes)
                    row = (cursors, ends, self.counts.indices, self.counts.data)
                    _to_slopes(slopes, span.start, *row, negatives[tile], noise[span])
                    of_inputs[tile] += slopes @ halved[span]
                    of_outputs[span] += slopes.T @ copied[tile]
            return of_outputs

        of_outputs = np.zeros_like(at.outputs)
        for piece in in_threads(of_piece, range(min(_PIECES, len(tiles))), threads):
            of_outputs += piece
        return Vectors(of_inputs, of_outputs / 2)


@compiled
def _to_slopes(
    tile: Floats, first: int, cursors: Ints, ends: Ints, columns: Ints, counts: Floats, negatives: Floats, noise: Floats
) -> None:
    """From tanh(x / 2) = 2 s(x) - 1, which NumPy has quickest, to twice the derivative by x. Moves the cursors on."""
    one, positive = np.float32(1), np.zeros(tile.shape[1], np.float32)
    for row in range(len(tile)):
        cursor, cells, drawn = cursors[row], tile[row], negatives[row]
        while cursor < ends[row] and columns[cursor] - first < len(positive):
            positive[columns[cursor] - first] = counts[cursor]
            cursor += 1
        cursors[row] = cursor
        for column in range(len(positive)):
            cells[column] = positive[column] * (one - cells[column]) - drawn * noise[column] * (one + cells[column])
        positive[:] = 0
