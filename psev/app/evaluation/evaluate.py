"""Runs every experiment on a run, and stores the figures with it."""

from psev.app.models.inputs import BuildInputs
from psev.app.queries.results import Result


def evaluate(inputs: BuildInputs, only: list[str] | None) -> Result:
    raise NotImplementedError
