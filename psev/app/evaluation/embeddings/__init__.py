"""The experiments on D2D and DAG2D."""

from collections.abc import Iterator

from psev.app.evaluation.embeddings.discovery import DISCOVERY, HEART_FAILURE, gene_discovery, heart_failure
from psev.app.evaluation.embeddings.methods import Methods
from psev.app.evaluation.embeddings.phenotyping import PHENOTYPING, phenotyping
from psev.app.evaluation.embeddings.quality import quality
from psev.app.evaluation.figures import Experiment, Skipped
from psev.app.models.embeddings.corpus import reading_corpus
from psev.app.models.embeddings.fitting import FOR_TESTING, split
from psev.app.models.embeddings.genes import GeneLinks
from psev.app.models.embeddings.stored import FOLDER, embeddings_of
from psev.app.models.inputs import BuildInputs
from psev.core.settings.embeddings import EmbeddingSettings


def experiments(inputs: BuildInputs) -> Iterator[Experiment | Skipped]:
    """With the settings that the run was built with, or that its tuning chose."""
    embeddings_of(inputs.run, "d2d")  # Says why, if there are none.
    entry = inputs.run.manifest[FOLDER]
    settings = EmbeddingSettings.model_validate(entry["settings"])
    with reading_corpus(inputs, settings.min_count) as corpus:
        rest, riddles = split(corpus, FOR_TESTING, settings.seed)
        methods, links = Methods(rest, settings), GeneLinks.of(inputs, corpus.codes)
        yield quality(methods, riddles, links.first_group)
        if why := entry.get("no_dag2d"):
            yield from (Skipped(id, why) for id in (PHENOTYPING, DISCOVERY, HEART_FAILURE))
        else:
            yield phenotyping(methods, links)
            yield gene_discovery(methods, links)
            yield heart_failure(methods, links)
