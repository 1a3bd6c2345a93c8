"""What was mapped, and what was lost."""

from dataclasses import dataclass
from typing import Annotated, Any

from psev.app.models.coverage.stored import Loss, Reach, SeenCode
from psev.app.queries.parameters import About, Limit, Offset
from psev.app.queries.results import Page, flat, page, to_delimited
from psev.app.storage.run import Run
from psev.core.codebook import HIGH, LOW, as_exported
from psev.core.codes import system_name, system_of
from psev.core.limits import DEFAULT_LIMIT

_HOW_TO_READ = (
    "A system's shares are of its own rows, and of the patients who have any. "
    "Unless min_patients is 1, counts are rounded up to a multiple of 5."
)
_SSSOM_COLUMNS = ("subject_id", "subject_label", "predicate_id", "object_id", "object_label", "predicate_modifier")
_SSSOM_HEAD = """\
# comment: >-
#   Every code that enough patients have, the unmapped first and your own rows last. Fill in, change or clear object_id,
#   and add this file to `files` under [mapping]. A code whose rows you leave as they are keeps its links.
#   An object_id is a standard code such as LOINC:4548-4, or a node's id, which `psev nodes NAME` finds.
"""


@dataclass
class Coverage(Page):
    overall: Reach
    systems: list[Reach]
    routes: list[Reach]
    left_out: list[Loss]
    advice: list[str]
    """For each domain that is mostly unmapped, what would mend it."""
    items: list[SeenCode]
    """The unmapped codes that at least `min_patients` people have, the commonest first."""

    def remarks(self) -> list[str]:
        lost = (f"{each.file}: left out {each.count or 'a few'} {each.what}." for each in self.left_out)
        return [*lost, *self.advice, _HOW_TO_READ]

    def tables(self) -> list[list[dict[str, Any]]]:
        shares = [
            {
                "system": (each.system or "all") * (not each.route),
                "route": each.route,
                "rows": each.rows.total if not each.route else None,
            }
            | {f"{of} mapped": getattr(each, of).text for of in ("rows", "patients")}
            for each in sorted([self.overall, *self.systems, *self.routes], key=lambda each: each.system or "")
        ]
        return [shares, [{"unmapped code": each.code} | flat(each, without=["code"]) for each in self.items]]


def coverage(
    run: Run,
    *,
    system: Annotated[str | None, About("Keep one code system.", "ICD10CM")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Coverage:
    """The share of rows, codes and patients that reach a node, and the commonest codes that do not."""
    stored, wanted = run.coverage, system and system_name(system)
    overall, *parts = stored.reach
    parts = [each for each in parts if not wanted or each.system == wanted]
    unmapped = [each for each in stored.unmapped if not wanted or system_of(each.code) == wanted]
    return Coverage(
        run=run.id,
        notice=run.notice,
        total=len(unmapped),
        overall=overall,
        systems=[each for each in parts if not each.route],
        routes=[each for each in parts if each.route],
        left_out=stored.left_out,
        advice=stored.advice,
        items=unmapped[page(limit, offset)],
    )


def sssom(run: Run) -> str:
    """The common codes and their links, as an SSSOM file to correct and feed back.

    It ends with the rows of the user's own files, so that it can take their place.
    """
    graph, book, rows = run.graph, run.codebook, {}

    def add(code: str, outcome: str, object: str, comment: str, exported: str = "", modifier: str = "") -> None:
        subject = f"{code}#{outcome}" if outcome else code
        label = graph.names[graph.position[object]] if object in graph.position else book.descriptions.get(object)
        cells = (subject, book.descriptions.get(code), "skos:broadMatch", object, label, modifier)
        more = {"mapping_justification": "semapv:UnspecifiedMatching", "comment": comment, "other": exported}
        rows[subject, object, modifier] = dict(zip(_SSSOM_COLUMNS, cells, strict=True)) | more

    stated = {row.code for row in book.own_rows if not row.is_denial}
    for seen in [*run.coverage.unmapped, *run.coverage.unjudged, *run.coverage.mapped]:
        links = [link for link in book.links_of(seen.code) if link.node in graph.position and seen.code not in stated]
        for link in links:
            add(seen.code, link.outcome, link.node, link.route, as_exported(links))
        outcome = seen.outcome if seen.outcome in (HIGH, LOW) else ""
        if not book.nodes_of(seen.code, seen.outcome or "") and (outcome or not (links or seen.code in stated)):
            add(seen.code, outcome, "", "unmapped", as_exported(links))
    for row in book.own_rows:
        add(row.code, row.outcome, row.object, "your own", modifier="Not" * row.is_denial)
    return _SSSOM_HEAD + (to_delimited(list(rows.values()), "\t") or "\t".join(_SSSOM_COLUMNS) + "\n")
