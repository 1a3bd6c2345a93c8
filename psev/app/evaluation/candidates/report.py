"""What the two experiments report alike."""

from functools import partial

from psev.app.evaluation import controls
from psev.app.evaluation.figures import Figure
from psev.core.arrays import Floats
from psev.engine.evaluation.folds import Hits, Recovery

OURS = "candidates"
WRONG = "{}, wrong disease"


def with_wrong(recovery: Recovery, method: str, scores: Floats) -> dict[str, Hits]:
    return {method: recovery.hits(scores), WRONG.format(method): recovery.wrong_hits(scores)}


folds = partial(controls.folds, ours=OURS)


def lead(condition: str, measure: str, method: str, methods: dict[str, Hits]) -> Figure:
    return controls.lead(condition, measure, method, methods[method], methods[WRONG.format(method)], OURS)
