"""What a report says of a cohort."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from psev.app.figures.plot import type_in_words
from psev.app.queries.cohorts import contrast
from psev.app.queries.cohorts.description import Described
from psev.app.report.columns import CAVEATS
from psev.app.report.markup import tag
from psev.app.report.parts import card, figures, remarks, table
from psev.app.report.tops import ROWS, top_count, top_types
from psev.app.storage.run import Run
from psev.core.cohorts import Definition

_POINTS = 200
METHOD = (
    "Each patient's signature is the PSEV of their own entry points. A node's effect is the cohort's mean signature "
    "less that of alike patients in the comparison, in standard deviations, and q is the false discovery rate among "
    "the nodes of its type."
)


def of_cohort(run: Run, cohort: Definition, versus: Definition | None) -> Iterator[Element]:
    for number, type in enumerate(top_types(run)):
        result = contrast.cohort(run, cohort, versus=versus, type=type, limit=top_count(run, type, _POINTS))
        shown: list[Element] = [table("cohort", result.items[:ROWS])]
        if not number:
            yield _who("The cohort", result.cohort)
            yield from [_who("Compared with", result.versus)] if result.versus else []
            yield card("How to read the results", *remarks(CAVEATS["score"], *result.notes))
            shown += figures(result, "volcano")
            for top in result.items[:1]:
                shown += figures(contrast.explain_cohort(run, cohort, top.id, versus=versus, limit=6))
        yield card(f"Top {type_in_words(type)} nodes", *shown)


def _who(title: str, group: Described) -> Element:
    parts = {"After each criterion": group.attrition, "Age": group.age, "Sex": group.sex}
    tallies = (tag("div", tag("h3", name), table("tallies", rows)) for name, rows in parts.items() if rows)
    said = tag("p", f"{group.patients:,} patients: {group.definition}.")
    return card(title, said, tag("div", *tallies, class_="thirds"))
