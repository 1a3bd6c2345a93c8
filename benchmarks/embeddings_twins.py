"""Whether a built workspace's D2D goes by disease or by code system. Give the workspace's folder."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from psev import Workspace
from psev.app.models.embeddings.corpus import reading_corpus
from psev.app.models.embeddings.fitting import fit, training_of
from psev.app.models.inputs import BuildInputs
from psev.core.progress import Progress
from psev.core.settings import read_settings
from psev.engine.embeddings.counts import both_ways, count_pairs
from psev.engine.embeddings.measures import NEIGHBOURS, by_cosine, nearest
from psev.engine.embeddings.training import train_d2d


def main(workspace: Workspace, scratch: Path) -> None:
    inputs = BuildInputs.of(workspace.run, read_settings(workspace.path), scratch, Progress(), 2)
    settings = inputs.settings.embeddings
    with reading_corpus(inputs) as corpus:
        codes, system, pairs = np.arange(len(corpus.codes)), corpus.twins.system, corpus.twins.pairs.toarray() > 0
        fitted = fit(corpus, settings)
        plain = both_ways(corpus.summed("Counting", lambda stays: count_pairs(stays, len(codes), settings.window)))
        spaces = {
            "without twins": fitted.points(train_d2d(plain, training_of(settings, inputs.threads))),
            "with twins": fitted.points(),
            "with twins, gensim": fit(corpus, settings.model_copy(update={"trainer": "gensim"})).points(),
        }
    has_twin, chance = pairs.any(axis=1), (np.bincount(system)[system] - 1).mean() / (len(codes) - 1)
    print(f"{has_twin.sum()} of {len(codes)} codes have a twin. By chance, {chance:.2f} are of a code's own system.")
    for name, points in spaces.items():
        found = nearest(by_cosine(points), codes, np.ones(len(codes), bool), NEIGHBOURS, codes)
        own = (system[found] == system[:, None]).mean(axis=1)
        print(
            f"{name}: twins' cosine {(points @ points.T)[pairs].mean():.2f}, a twin first "
            f"{pairs[codes, found[:, 0]][has_twin].mean():.2f}, own system {own.mean():.2f}, "
            f"for codes with no twin {own[~has_twin].mean():.2f}"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Workspace(sys.argv[1]), Path(folder))
