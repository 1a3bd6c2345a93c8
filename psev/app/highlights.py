"""The best results of a run, for people to browse beside the graph."""

from collections.abc import Iterable, Iterator

from psev.app.queries.neighbours import similar
from psev.app.queries.ranking import rank
from psev.app.queries.results import NodeLabel
from psev.app.storage.run import Run
from psev.core.graph import Node
from psev.core.identifiers import DISEASE
from psev.core.store import Highlights

TOP_GENES = 20
TOP_OF_OTHER_TYPES = 5
SIMILAR_DISEASES = 10


def psev_highlights(run: Run) -> Iterator[Highlights]:
    for stored in run.psevs.entry_points:
        query = Node(*run.graph.label(stored.node))
        for type in run.graph.spans:
            top = rank(run, query.id, type=type, limit=TOP_GENES if type == "Gene" else TOP_OF_OTHER_TYPES).items
            yield highlights_of("TOP", query, (each for each in top if each.value > 0), "z", "rank_without_patients")
        yield highlights_of(
            "SIMILAR", query, similar(run, query.id, type=DISEASE, limit=SIMILAR_DISEASES).items, "similarity"
        )


def highlights_of(kind: str, query: Node, items: Iterable[NodeLabel], score: str, *more: str) -> Highlights:
    fields = {"score": score} | {name: name for name in ("rank", "links", *more)}
    return Highlights(
        kind,
        query,
        [
            (Node(each.id, each.name, each.type), {key: getattr(each, name) for key, name in fields.items()})
            for each in items
        ],
    )
