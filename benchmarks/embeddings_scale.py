"""Counting and training on as many simulated stays as the paper had, beside gensim on a sample of them.

Both sides start from stays in memory: neither simulating nor reading files is timed.
"""

import argparse
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from benchmarks.common import peak_gib, timed
from benchmarks.embeddings_common import DEFAULTS, GENSIM_THINNING, gensim_on
from psev.app.models.embeddings.fitting import training_of
from psev.core.arrays import Ints
from psev.engine.embeddings.counts import both_ways, count_pairs
from psev.engine.embeddings.measures import by_cosine, same_group
from psev.engine.embeddings.spaces import points_of
from psev.engine.embeddings.stays import Stays
from psev.engine.embeddings.training import train_d2d
from psev.engine.threads import spans, usable_cores

PART = 1_000_000
GROUPS = 283
MOST_DIAGNOSES = 25
TABLE = 2**22


def zipf_table(size: int, offset: int) -> Ints:
    """A uniform draw from it follows Zipf's law."""
    shares = np.cumsum(1 / (offset + np.arange(size)))
    return np.searchsorted(shares / shares[-1], (np.arange(TABLE) + 0.5) / TABLE).astype(np.int32)


def simulated(size: int, codes: int, seed: int) -> Stays:
    """About eight diagnoses a stay: half from one planted group (code % GROUPS), and half from anywhere."""
    random = np.random.default_rng(seed)
    lengths = np.minimum(2 + random.negative_binomial(3, 0.31, size), MOST_DIAGNOSES)
    draws = random.integers(TABLE, size=lengths.sum(), dtype=np.int32)
    of_group = zipf_table(codes // GROUPS, 1)[draws] * GROUPS + zipf_table(GROUPS, 10)[draws[:size][::-1]].repeat(
        lengths
    )
    drawn = np.where(random.random(len(draws), np.float32) < 0.5, of_group, zipf_table(codes, 5)[draws])
    # Summing duplicates lists each code once, and sorts; the codes' secret numbers make that order a random one.
    secret = np.random.default_rng(0).permutation(codes).astype(np.int32)
    has = csr_array((np.ones(len(drawn), bool), secret[drawn], np.append(0, lengths.cumsum())), (size, codes))
    has.sum_duplicates()
    code = secret.argsort().astype(np.int32)[has.indices]
    return Stays(has.indptr, np.arange(size, dtype=np.int32), code, np.arange(has.nnz, dtype=np.int32))


def main(stays: int, codes: int, sample: int) -> None:
    training = training_of(DEFAULTS, usable_cores())
    train_d2d(both_ways(count_pairs(simulated(1000, GROUPS, 0), GROUPS, DEFAULTS.window)), training)  # compiles

    counting, entries, pairs = 0.0, 0, csr_array((codes, codes), dtype=np.int32)
    for span in spans(stays, PART):
        part = simulated(span.stop - span.start, codes, span.start)
        seconds, pairs = timed(lambda: pairs + count_pairs(part, codes, DEFAULTS.window))  # noqa: B023
        counting, entries = counting + seconds, entries + len(part.code)
    fitting, points = timed(lambda: points_of(train_d2d(both_ways(pairs), training)))
    ours, recovered = counting + fitting, same_group(by_cosine(points), np.arange(codes) % GROUPS, np.arange(codes))
    print(f"{stays:,} stays, {entries:,} diagnoses, {codes:,} codes, {pairs.nnz:,} pairs, {training.threads} threads")
    print(f"counts: {counting:.1f} s to count and {fitting:.1f} s to train, {peak_gib():.1f} GiB at the peak")
    print(f"{recovered.mean():.1%} of each code's nearest are of its planted group", flush=True)

    lists = list(simulated(sample, codes, 0).lists())
    for negatives in (5, 25):
        # gensim's default thinning of common codes makes it quicker.
        seconds = timed(partial(gensim_on, lists, negatives, GENSIM_THINNING))[0]
        whole = seconds * stays / sample
        print(f"gensim, {negatives} negatives: {seconds:.1f} s on {sample:,}, so {whole:,.0f} s: {whole / ours:.1f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stays", type=int, default=35_844_800)
    parser.add_argument("--codes", type=int, default=14_207)
    parser.add_argument("--sample", type=int, default=100_000)
    main(**vars(parser.parse_args()))
