"""What a report says of a cohort."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from psev.app.figures.words import plural
from psev.app.queries.cohorts import contrast
from psev.app.queries.cohorts.description import Described
from psev.app.queries.cohorts.explanation import explain_cohort
from psev.app.queries.overview import overview
from psev.app.report.caveats import CAVEATS
from psev.app.report.markup import tag
from psev.app.report.parts import card, figures, remarks
from psev.app.report.tables import table
from psev.app.report.tops import CARRIERS, ROWS, top_count, top_types
from psev.app.storage.run import Run
from psev.core.cohorts import Definition

_POINTS = 200


def of_cohort(run: Run, cohort: Definition, versus: Definition | None) -> Iterator[Element]:
    def ranked(type: str, most: int) -> contrast.CohortRanking:
        return contrast.cohort(run, cohort, versus=versus, type=type, limit=top_count(run, type, most))

    first, *others = top_types(run)
    result = ranked(first, _POINTS)
    yield _who("The cohort", result.cohort)
    if result.versus:
        yield _who("Compared with", result.versus)
    yield card("How to read the results", *remarks(CAVEATS["score"], *result.notes))
    drawn = list(figures(result, "volcano"))
    for top in result.items[:1]:
        drawn += figures(explain_cohort(run, cohort, top.id, versus=versus, limit=CARRIERS))
    yield card(f"Top {plural(first)}", table("cohort", result.items[:ROWS]), *drawn)
    for type in others:
        yield card(f"Top {plural(type)}", table("cohort", ranked(type, ROWS).items))
    yield card("Methods", tag("p", overview(run).methods), tag("p", _method(result)))


def _who(title: str, group: Described) -> Element:
    parts = {"After each criterion": group.attrition, "Age": group.age, "Sex": group.sex}
    tallies = (tag("div", tag("h3", name), table("tallies", rows)) for name, rows in parts.items() if rows)
    said = tag("p", f"{group.patients:,} patients: {group.definition}.")
    return card(title, said, tag("div", *tallies, class_="thirds"))


def _method(result: contrast.CohortRanking) -> str:
    alike = ", ".join(each.replace("_", " ") for each in result.adjusted_for)
    return (
        "Each patient's signature is the PSEV of their own entry points. A node's effect is the cohort's mean "
        f"signature less that of {'the second cohort' if result.versus else 'everybody else'}, in standard deviations"
        f"{f', among patients alike in {alike}' if alike else ''}. Its q is the false discovery rate among the nodes "
        "of its type."
    )
