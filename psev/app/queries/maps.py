"""Embeddings in two dimensions."""

from psev.app.queries.results import Result
from psev.app.storage.run import Run


def embedding_map(run: Run) -> Result:
    raise NotImplementedError
