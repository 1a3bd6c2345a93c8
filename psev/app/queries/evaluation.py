"""Measured quality."""

from psev.app.queries.results import Result
from psev.app.storage.run import Run


def evaluation(run: Run) -> Result:
    raise NotImplementedError


def heatmap(run: Run) -> Result:
    raise NotImplementedError
