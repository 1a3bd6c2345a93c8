"""A cohort against another."""

from psev.app.queries.results import Result
from psev.app.storage.run import Run


def count_cohort(run: Run) -> Result:
    raise NotImplementedError


def cohort(run: Run) -> Result:
    raise NotImplementedError


def explain_cohort(run: Run) -> Result:
    raise NotImplementedError
