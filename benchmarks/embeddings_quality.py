"""The quality of D2D and DAG2D on NHDS, what tuning gains, and what the vectors give away."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import mannwhitneyu

from benchmarks.embeddings_common import DEFAULTS, nhds_inputs
from psev.app.evaluation.embeddings import experiments
from psev.app.evaluation.figures import Experiment, Skipped
from psev.app.models.embeddings.corpus import Corpus, reading_corpus
from psev.app.models.embeddings.fitting import FOR_TESTING, fit, split, tuned
from psev.app.models.embeddings.genes import GeneLinks
from psev.app.models.inputs import BuildInputs
from psev.core.progress import Progress
from psev.engine.embeddings.measures import by_cosine, same_group


def show(experiment: Experiment | Skipped) -> None:
    assert isinstance(experiment, Experiment), experiment
    rows = defaultdict(list)
    for each in experiment.figures:
        rows[f"{each.condition}; {each.measure}; n = {each.n}"].append(f"{each.method} {each.value:.3f}")
    print(f"\n{experiment.title}", *(f"  {name}: {', '.join(row)}" for name, row in rows.items()), sep="\n")
    print(*experiment.notes, sep="\n", flush=True)


def without_threshold(inputs: BuildInputs) -> None:
    print("\nWith min_patients = 1, so every code of 5 stays:")
    show(next(experiments(replace(inputs, settings=inputs.settings.model_copy(update={"min_patients": 1})))))


def tuning(corpus: Corpus) -> None:
    chosen, (rest, riddles) = tuned(corpus, DEFAULTS), split(corpus, FOR_TESTING, DEFAULTS.seed)
    scorer, group = by_cosine(fit(rest, chosen).points()), GeneLinks.of(corpus.inputs, corpus.codes).first_group
    grouped, hidden = same_group(scorer, group, np.arange(len(group))).mean(), riddles.solved(scorer).mean()
    print(f"\nTuning chose a window of {chosen.window} and {chosen.dimensions} dimensions.")
    print(f"Same group {grouped:.3f}, hidden code {hidden:.3f}", flush=True)


def leak(corpus: Corpus) -> None:
    """Can similarity tell a pair of codes that one trained-on person has from one that only a held-out person has?"""
    rest = split(corpus, FOR_TESTING, DEFAULTS.seed)[0]
    fitted = fit(rest, DEFAULTS)
    alone = csr_array(corpus.counts(DEFAULTS.window) == 1)
    first, second = alone.nonzero()
    points, is_trained = fitted.points(), fitted.counts[first, second] > 0
    similarity = (points @ points.T)[first, second]
    rarer = np.minimum(corpus.stays[first], corpus.stays[second])
    for least, most in ((0, 30), (30, 300), (300, np.inf)):
        inside, outside = (similarity[(rarer >= least) & (rarer < most) & side] for side in (is_trained, ~is_trained))
        area = mannwhitneyu(inside, outside).statistic / len(inside) / len(outside)
        print(f"Pairs of one person, the rarer code in {least} to {most} stays: AUC {area:.2f}", flush=True)


def main() -> None:
    with nhds_inputs(Progress()) as inputs:
        for experiment in experiments(inputs):
            show(experiment)
        without_threshold(inputs)
        with reading_corpus(inputs) as corpus:
            leak(corpus)
            tuning(corpus)


if __name__ == "__main__":
    main()
