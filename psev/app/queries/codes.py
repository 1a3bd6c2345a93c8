"""Where an EHR code leads. The answer comes from the code book, and is the same whoever has the code."""

from dataclasses import dataclass
from typing import Any

from psev.app.queries.lookup import find_codes, tidy
from psev.app.queries.nodes import FoundNode, found_node
from psev.app.queries.results import Result, flat
from psev.app.storage.run import Run
from psev.core.codes import nearest_listed
from psev.core.errors import AmbiguousError, NotFoundError


@dataclass
class LinkedNode(FoundNode):
    route: str
    """What made the link."""
    outcome: str | None
    """`high` or `low` if the link holds only for such results."""


@dataclass
class Code(Result):
    code: str
    description: str | None
    mapped_as: str | None
    """The parent whose links it takes, if no vocabulary lists the code itself."""
    nodes: list[LinkedNode]

    def rows(self) -> list[dict[str, Any]]:
        return [flat(node) for node in self.nodes]

    def remarks(self) -> list[str]:
        called = f"{self.code} ({self.description})" if self.description else self.code
        parent = f", as its parent {self.mapped_as} does" if self.mapped_as else ""
        return [f"{called} maps to {'these nodes' if self.nodes else 'no node'}{parent}."]


def code(run: Run, code: str) -> Code:
    """A code's nodes, and the route to each."""
    found = find_codes(run, tidy(code))
    if not found:
        remedy = "Write it with its system, as in ICD10CM:E11.9, or link it in an SSSOM file under [mapping]."
        raise NotFoundError(f"No vocabulary or mapping file has the code '{code}'.", remedy)
    if len(found) > 1:
        raise AmbiguousError(f"'{code}' is a code in several systems.", f"Write {' or '.join(found)}.")
    (code,) = found
    listed, position = nearest_listed(code, run.codebook.links), run.graph.position
    nodes = [
        LinkedNode(**vars(found_node(run, position[link.node])), route=link.route, outcome=link.outcome or None)
        for link in run.codebook.links_of(code)
        if link.node in position
    ]
    return Code(
        run.id, run.notice, code, run.codebook.descriptions.get(code), listed if listed != code else None, nodes
    )
