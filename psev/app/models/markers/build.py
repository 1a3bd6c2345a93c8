"""Builds the markers model."""

from collections.abc import Iterable

from psev.app.models.inputs import BuildInputs
from psev.app.storage.run import Run
from psev.app.storage.versions import Draft
from psev.core.errors import TooLittleDataError
from psev.core.store import Highlights


def build_markers(inputs: BuildInputs, draft: Draft) -> str:
    raise TooLittleDataError("It is not written yet.", "")


def marker_highlights(run: Run) -> Iterable[Highlights]:
    raise NotImplementedError
