"""The experiments on the candidates model."""

from collections.abc import Iterator

from psev.app.evaluation.candidates.deleted import deleted_edges
from psev.app.evaluation.candidates.later import later_discoveries
from psev.app.evaluation.candidates.variants import Variants
from psev.app.evaluation.figures import Experiment, Skipped
from psev.app.models.inputs import BuildInputs
from psev.core.errors import TooLittleDataError


def experiments(inputs: BuildInputs) -> Iterator[Experiment | Skipped]:
    variants = Variants(inputs)
    for id, experiment in {"candidates-deleted": deleted_edges, "candidates-later": later_discoveries}.items():
        try:
            yield experiment(id, variants)
        except TooLittleDataError as error:
            yield Skipped(id, str(error))
