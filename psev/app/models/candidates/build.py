"""Builds the candidates model."""

from collections.abc import Iterable

from psev.app.models.inputs import BuildInputs
from psev.app.storage.run import Run
from psev.app.storage.versions import Draft
from psev.core.errors import TooLittleDataError
from psev.core.store import Highlights


def build_candidates(inputs: BuildInputs, draft: Draft) -> str:
    raise TooLittleDataError("It is not written yet.", "")


def candidate_highlights(run: Run) -> Iterable[Highlights]:
    raise NotImplementedError
