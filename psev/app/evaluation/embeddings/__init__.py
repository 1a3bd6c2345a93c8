"""The experiments on the embeddings model."""

from collections.abc import Iterator

from psev.app.evaluation.figures import Experiment
from psev.app.models.inputs import BuildInputs
from psev.core.errors import TooLittleDataError


def experiments(inputs: BuildInputs) -> Iterator[Experiment]:
    raise TooLittleDataError("They are not written yet.", "")
