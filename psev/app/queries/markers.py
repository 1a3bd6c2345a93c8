"""Lab-marker studies."""

from psev.app.queries.results import Result
from psev.app.storage.run import Run


def markers(run: Run) -> Result:
    raise NotImplementedError
