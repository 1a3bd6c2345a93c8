"""The models, in the order in which they are built. A new one is a line here and its name in the settings."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from psev.app.highlights import psev_highlights
from psev.app.models.candidates.build import build_candidates, candidate_highlights
from psev.app.models.embeddings.build import build_embeddings, embedding_highlights
from psev.app.models.inputs import BuildInputs
from psev.app.models.markers.build import build_markers, marker_highlights
from psev.app.models.psevs.build import build_psevs
from psev.app.storage.run import Run
from psev.app.storage.versions import Draft
from psev.core.store import Highlights


class Model(NamedTuple):
    build: Callable[[BuildInputs, Draft], str]
    """Writes the folder and the manifest entry of its own name, and returns a line for the report.

    It raises `TooLittleDataError` if the inputs do not allow it.
    """
    highlights: Callable[[Run], Iterable[Highlights]]


MODELS = {
    "psev": Model(build_psevs, psev_highlights),
    "embeddings": Model(build_embeddings, embedding_highlights),
    "markers": Model(build_markers, marker_highlights),
    "candidates": Model(build_candidates, candidate_highlights),
}


def highlights(run: Run) -> Iterable[Highlights]:
    return (each for name, model in MODELS.items() if name in run.manifest for each in model.highlights(run))
