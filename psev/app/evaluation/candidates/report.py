"""What the two experiments report alike."""

from collections.abc import Iterator

from psev.app.evaluation.figures import Figure
from psev.core.arrays import Floats
from psev.engine.evaluation.folds import Hits, Recovery

OURS = "candidates"
WRONG = "{}, wrong disease"


def with_wrong(recovery: Recovery, method: str, scores: Floats) -> dict[str, Hits]:
    return {method: recovery.hits(scores), WRONG.format(method): recovery.wrong_hits(scores)}


def folds(condition: str, measure: str, methods: dict[str, Hits]) -> Iterator[Figure]:
    for method, hits in methods.items():
        # A mean over many wrong rankings is no binomial count.
        p = None if method.endswith(WRONG.format("")) else hits.p()
        yield Figure(condition, measure, method, hits.fold, method != OURS, *hits.interval(), p, len(hits.found))


def lead(condition: str, measure: str, method: str, methods: dict[str, Hits]) -> Figure:
    own, wrong = methods[method], methods[WRONG.format(method)]
    low, high = own.lead_interval(wrong)
    name = measure.replace("fold", "lead")
    return Figure(condition, name, method, own.fold - wrong.fold, method != OURS, low, high, n=len(own.found))
