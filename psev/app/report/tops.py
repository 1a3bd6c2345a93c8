"""How much of a ranking a report may hold."""

from psev.app.storage.run import Run

ROWS = 15
CARRIERS = 6
_TYPES = ("Gene", "Pathway", "Compound", "Symptom", "Anatomy")


def top_count(run: Run, type: str, most: int) -> int:
    """In a small graph a fixed number of rows would be the whole vector."""
    span = run.graph.span(type)
    return min(most, (span.stop - span.start) // 4)


def top_types(run: Run) -> list[str]:
    return ([type for type in _TYPES if type in run.graph.spans] or list(run.graph.spans))[: len(_TYPES)]
