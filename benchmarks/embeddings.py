"""How soon training from counts reaches gensim's best quality on NHDS. Both sides start from stays in memory."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from benchmarks.common import timed
from benchmarks.embeddings_common import DEFAULTS, GENSIM_THINNING, gensim_on, nhds_inputs
from psev.app.models.embeddings.corpus import reading_corpus
from psev.app.models.embeddings.fitting import FOR_TESTING, split, training_of
from psev.app.models.embeddings.genes import GeneLinks
from psev.core.progress import Progress
from psev.engine.embeddings.counts import both_ways, count_pairs
from psev.engine.embeddings.measures import by_cosine, same_group
from psev.engine.embeddings.objective import Vectors
from psev.engine.embeddings.reference import vectors_of
from psev.engine.embeddings.spaces import points_of
from psev.engine.embeddings.training import train_d2d

STAGES = ("Listing each stay's diagnoses", "Counting pairs", "Counting shared stays", "Training D2D", "Training DAG2D")


def main() -> None:
    with nhds_inputs(progress := Progress()) as inputs, reading_corpus(inputs) as corpus:
        rest, riddles = split(corpus, FOR_TESTING, DEFAULTS.seed)
        (stays,), codes = rest.each_part(), len(corpus.codes)
        group = GeneLinks.of(inputs, corpus.codes).first_group
    print("In the build: " + ", ".join(f"{stage} {progress.seconds[stage]:.1f} s" for stage in STAGES))
    print(f"{stays.size:,} stays, {codes:,} codes, {inputs.threads} threads; no method borrows")

    def measured(name: str, seconds: float, vectors: Vectors) -> tuple[float, float, float]:
        scorer = by_cosine(points_of(vectors))
        grouped, hidden = same_group(scorer, group, np.arange(codes)).mean(), riddles.solved(scorer).mean()
        print(f"{name:<44}{seconds:6.2f} s   same group {grouped:.3f}   hidden code {hidden:.3f}", flush=True)
        return seconds, grouped, hidden

    def from_counts(steps: int) -> Vectors:
        training = replace(training_of(DEFAULTS, inputs.threads), steps=steps)
        return train_d2d(both_ways(count_pairs(stays, codes, DEFAULTS.window)), training)

    lists, sampled = list(stays.lists()), []
    for negatives, thinning in product((5, 25), (GENSIM_THINNING, 0)):
        seconds, model = timed(partial(gensim_on, lists, negatives, thinning))
        sampled.append(
            measured(f"gensim, {negatives} negatives, sample = {thinning}", seconds, vectors_of(model, codes))
        )
    counted = [
        measured(f"counts, {steps} steps", *timed(partial(from_counts, steps)))
        for steps in (1, 2, 3, 5, 10, DEFAULTS.steps)
    ]

    # Its best on the two measures may come from two runs. Counts must match both, and are timed against the quicker.
    best_grouped, best_hidden = (max(sampled, key=lambda run: run[measure]) for measure in (1, 2))
    needed = min(best_grouped[0], best_hidden[0])
    reached = [
        seconds for seconds, grouped, hidden in counted if grouped >= best_grouped[1] and hidden >= best_hidden[2]
    ]
    if reached:
        print(f"To its best: gensim {needed:.1f} s, counts {min(reached):.2f} s, or {min(reached) / needed:.1%}")
    else:
        print("Counts did not reach gensim's best.")


if __name__ == "__main__":
    main()
