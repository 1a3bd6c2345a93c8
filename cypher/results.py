"""A run's best results, as a subgraph that no relationship joins to the knowledge graph."""

from collections import defaultdict
from collections.abc import Iterable

from psev.core.progress import Progress
from psev.core.store import Highlights
from psev.cypher import schema
from psev.cypher.changes import BATCH, PropertyEdge, create_nodes, create_property_edges
from psev.cypher.database import Database
from psev.cypher.text import query


def publish_results(database: Database, run: str, highlights: Iterable[Highlights], progress: Progress) -> None:
    """Writes a draft, puts it in the place of the last results in one step, and then deletes those."""
    if database.rows(query("read_published_run")) == [[run]]:
        _delete_unpublished(database)
        return
    with progress.stage("Choosing the best results"):
        chosen = list(highlights)
    nodes = dict.fromkeys(node for each in chosen for node in (each.query, *(item for item, _ in each.items)))
    with progress.stage("Publishing them to Neo4j", sum(len(each.items) for each in chosen)) as advance:
        _delete_unpublished(database)
        properties: list[schema.Properties] = [
            {"curie": node.id, "name": node.name, "type": node.type, "run": run} for node in nodes
        ]
        handle = dict(zip(nodes, create_nodes(database, schema.DRAFT, properties), strict=True))
        edges: dict[str, list[PropertyEdge]] = defaultdict(list)
        for kind, about, items in chosen:
            edges[kind] += [(handle[about], handle[item], figures | {"run": run}) for item, figures in items]
        for kind, rows in edges.items():
            create_property_edges(database, kind, rows, advance)
        database.rows(query("switch_results"))
        _delete_unpublished(database)


def _delete_unpublished(database: Database) -> None:
    while database.rows(query("delete_some_results"), most=BATCH)[0][0]:
        pass
