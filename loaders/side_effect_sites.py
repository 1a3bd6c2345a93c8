"""The user's gold file: where in the body each side effect occurs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from psev.core.graph import Node
from psev.core.identifiers import SIDE_EFFECT, fold, hetionet_curie, node_curie
from psev.loaders.tables import Reader, read_table

ANATOMY = "Anatomy"
_HEADERS = {SIDE_EFFECT: "side_effect_id|side_effect|side_effect_name", ANATOMY: "anatomy_id|anatomy|anatomy_name"}
_REMEDY = "Give the gold file the columns side_effect and anatomy, each with a node's id or name."


@dataclass(frozen=True)
class Sites:
    pairs: list[tuple[int, int]]
    """A side effect and an anatomy node, by their positions in the graph."""
    notes: list[str]


def read_sites(reader: Reader, path: Path, nodes: Sequence[Node]) -> Sites:
    table = read_table(reader, path, _HEADERS, remedy=_REMEDY)
    rows = reader.db.execute(
        f"SELECT rowid, * FROM {table.name} WHERE coalesce({SIDE_EFFECT}, {ANATOMY}) IS NOT NULL ORDER BY rowid"
    ).fetchall()
    spelled = _spellings(nodes)
    pairs, lost = set(), []
    for rowid, *cells in rows:
        effects, sites = (_found(spelled, type, cell or "") for type, cell in zip(_HEADERS, cells, strict=True))
        if len(effects) == len(sites) == 1:
            pairs.add((*effects, *sites))
        else:
            lost.append(rowid)
    if not pairs:
        raise table.error("no row names both a side effect and an anatomy node of the graph.", _REMEDY)
    if lost:
        table.leave_out("rows that do not name one side effect and one anatomy node of the graph", len(lost), lost[0])
    notes = [f"Left out of the gold file: {e.count:,} {e.what}, first row {e.first_row}." for e in reader.left_out]
    return Sites([(effect, site) for effect, site in sorted(pairs)], notes)


def _spellings(nodes: Sequence[Node]) -> dict[tuple[str, str], set[int]]:
    spelled = defaultdict(set)
    for position, node in enumerate(nodes):
        if node.type in _HEADERS:
            for text in filter(None, (fold(node.id), fold(node.name))):
                spelled[node.type, text].add(position)
    return dict(spelled)


def _found(spelled: dict[tuple[str, str], set[int]], type: str, cell: str) -> set[int]:
    """By a CURIE, Hetionet's id, a name, or an id without its prefix."""
    texts = (hetionet_curie(cell), node_curie(type, cell))
    return next((spelled[type, fold(text)] for text in texts if (type, fold(text)) in spelled), set())
