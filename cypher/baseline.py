"""The sources as last loaded, packed into the database itself.

Beside what the database holds, this tells a user's edits from changes in the sources. Kept there
and not in the workspace, it stays right when the database is emptied or restored from a backup.
"""

import base64
import hashlib
import json
import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from psev.core.errors import StoreError
from psev.core.graph import Graph, Node, Relation
from psev.core.store import CommonCode, Knowledge
from psev.cypher.database import Database
from psev.cypher.text import query

_PART_CHARACTERS = 500_000


@dataclass(frozen=True)
class Packed:
    """A line of JSON, then the edges' three columns as differences, which compress well."""

    data: bytes

    @classmethod
    def of(cls, knowledge: Knowledge) -> "Packed":
        graph = knowledge.graph
        head = [graph.nodes, graph.relations, sorted(graph.evidence.items()), knowledge.codes]
        edges = np.diff([graph.source, graph.target, graph.relation], prepend=0).astype("<i4")
        return cls(json.dumps(head, sort_keys=True).encode() + b"\n" + edges.tobytes())

    @cached_property
    def revision(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def parts(self) -> list[str]:
        text = base64.b64encode(zlib.compress(self.data, 1)).decode()
        return [text[start : start + _PART_CHARACTERS] for start in range(0, len(text), _PART_CHARACTERS)]

    def save(self, database: Database) -> None:
        for number, data in enumerate(self.parts()):
            database.rows(query("write_baseline"), revision=self.revision, number=number, data=data)


def read_baseline(database: Database, revision: str | None) -> Knowledge:
    """Before the first load there is no revision, and the baseline is empty."""
    if revision is None:
        none = np.zeros(0, np.int32)
        return Knowledge(Graph([], [], none, none, none), {})
    parts = database.rows(query("read_baseline"), revision=revision)
    try:
        head, _, edges = zlib.decompress(base64.b64decode("".join(part for (part,) in parts))).partition(b"\n")
    except (zlib.error, ValueError, TypeError):
        raise StoreError(
            "The PsevBaseline nodes in Neo4j, which record the last load, were deleted or changed.",
            "Restore a backup, or empty the database and run `psev load`.",
        ) from None
    nodes, relations, evidence, codes = json.loads(head)
    source, target, relation = np.frombuffer(edges, "<i4").reshape(3, -1).cumsum(axis=1, dtype=np.int32)
    graph = Graph(
        [Node(*node) for node in nodes],
        [Relation(type, tuple(sources)) for type, sources in relations],
        *(source, target, relation),
        {(source, type, target): values for (source, type, target), values in evidence},
    )
    return Knowledge(graph, {code: CommonCode.from_json(common) for code, common in codes.items()})
