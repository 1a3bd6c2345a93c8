"""Genes not yet linked to a disease."""

from psev.app.queries.results import Result
from psev.app.storage.run import Run


def candidates(run: Run) -> Result:
    raise NotImplementedError
