"""The experiments on D2D and DAG2D."""

from collections.abc import Iterator

from psev.app.evaluation.embeddings.discovery import gene_discovery, heart_failure
from psev.app.evaluation.embeddings.methods import Methods
from psev.app.evaluation.embeddings.phenotyping import phenotyping
from psev.app.evaluation.embeddings.quality import quality
from psev.app.evaluation.figures import Experiment
from psev.app.models.embeddings.corpus import reading_corpus
from psev.app.models.embeddings.fitting import FOR_TESTING, split
from psev.app.models.embeddings.genes import GeneLinks
from psev.app.models.embeddings.stored import FOLDER
from psev.app.models.inputs import BuildInputs
from psev.core.errors import TooLittleDataError
from psev.core.settings.embeddings import EmbeddingSettings


def experiments(inputs: BuildInputs) -> Iterator[Experiment]:
    """With the settings that the run was built with, or that its tuning chose."""
    if FOLDER not in inputs.run.manifest:
        raise TooLittleDataError(
            "This run has no embeddings model.", inputs.run.manifest.get("not_built", {}).get(FOLDER, "")
        )
    entry = inputs.run.manifest[FOLDER]
    settings = EmbeddingSettings.model_validate(entry["settings"])
    with reading_corpus(inputs, settings.min_count) as corpus:
        rest, riddles = split(corpus, FOR_TESTING, settings.seed)
        methods, links = Methods(rest, settings), GeneLinks.of(inputs, corpus.codes)
        on_stays = quality(methods, riddles, links.first_group)
        if "no_dag2d" in entry:
            on_stays.notes.append(f"Phenotyping and gene discovery are left out. {entry['no_dag2d']}")
        yield on_stays
        if "no_dag2d" not in entry:
            yield phenotyping(methods, links)
            yield gene_discovery(methods, links)
            yield from heart_failure(methods, links)
