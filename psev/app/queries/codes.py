"""EHR codes: the common ones by their words, and where one leads."""

from dataclasses import dataclass
from typing import Annotated, Any

from psev.app.queries.lookup import find_codes
from psev.app.queries.nodes import FoundNode, found_node
from psev.app.queries.parameters import About, Limit, Offset
from psev.app.queries.results import Documented, Page, Result, flat, page
from psev.app.queries.search import tidy
from psev.app.storage.run import Run
from psev.core.codes import nearest_listed, parse_code
from psev.core.errors import AmbiguousError, NotFoundError
from psev.core.limits import DEFAULT_LIMIT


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


def code(run: Run, code: Annotated[str, About("Such as ICD10CM:E11.9.", "ICD10CM:E11.9")]) -> Code:
    """A code's nodes, and the route to each. The answer is the same whoever has the code."""
    found = find_codes(run, tidy(code))
    if not found and (written := parse_code(code)):
        unlinked = {seen.code for seen in (*run.coverage.unmapped, *run.coverage.unjudged)}
        found = [written] * (written in unlinked)
    if not found:
        remedy = "Check it and its system, as in ICD10CM:E11.9, or link it in an SSSOM file under [mapping]."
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


@dataclass
class CommonCode(Documented):
    code: str
    description: str | None
    is_measurement: bool


@dataclass
class CommonCodes(Page):
    items: list[CommonCode]


def codes(
    run: Run,
    q: Annotated[str, About("Words of a code or of its description.", "glucose")] = "",
    *,
    measurements: Annotated[bool, About("Keep the measurements.")] = False,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> CommonCodes:
    """The codes that at least `min_patients` people have, or an abnormal or unjudged result of, commonest first."""
    words, found = tidy(q).casefold().split(), {}
    common = [*run.coverage.mapped, *run.coverage.unmapped, *run.coverage.unjudged]
    for seen in sorted(common, key=lambda each: (-each.patients, each.code)):
        text = f"{seen.code} {seen.description or ''}".casefold()
        if (seen.outcome or not measurements) and all(word in text for word in words):
            found[seen.code] = CommonCode(seen.code, seen.description, bool(seen.outcome))
    return CommonCodes(run.id, run.notice, len(found), list(found.values())[page(limit, offset)])
