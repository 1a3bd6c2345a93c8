"""Trends."""

from psev.app.queries.results import Result
from psev.app.storage.run import Run


def trend(run: Run) -> Result:
    raise NotImplementedError
