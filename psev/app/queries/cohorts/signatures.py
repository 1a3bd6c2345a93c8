"""Signatures."""

from psev.app.queries.results import Result
from psev.app.storage.run import Run


def signature(run: Run) -> Result:
    raise NotImplementedError


def signatures(run: Run) -> Result:
    raise NotImplementedError
