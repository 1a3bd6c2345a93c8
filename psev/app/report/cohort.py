"""What a report says of a cohort."""

from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from psev.app.figures.plot import type_in_words
from psev.app.queries.cohorts import contrast
from psev.app.queries.cohorts.description import Described, Tally
from psev.app.report.columns import CAVEATS
from psev.app.report.markup import tag
from psev.app.report.parts import card, figures, remarks, table
from psev.app.report.tops import ROWS, top_count, top_types
from psev.app.storage.run import Run
from psev.core.cohorts import COHORT, Definition, Table, parsed
from psev.core.sections import Section

_POINTS = 200
METHOD = (
    "Each patient's signature is the PSEV of their own entry points. A node's effect is the cohort's mean signature "
    "less that of alike patients in the comparison, in standard deviations, and q is the false discovery rate among "
    "the nodes of its type."
)


def of_cohort(run: Run, cohort: Definition, versus: Definition | None) -> Iterator[Element]:
    files = [name for group in (cohort, versus) if group is not None for name in _files_in(parsed(COHORT, group))]

    def unnamed(text: str) -> str:
        """A file can be named after a ward or a patient."""
        for name in sorted(files, key=len, reverse=True):
            text = text.replace(name, "a list of people")
        return text

    for number, type in enumerate(top_types(run)):
        result = contrast.cohort(run, cohort, versus=versus, type=type, limit=top_count(run, type, _POINTS))
        shown: list[Element] = [table("cohort", result.items[:ROWS])]
        if not number:
            yield _who("The cohort", result.cohort, unnamed)
            yield from [_who("Compared with", result.versus, unnamed)] if result.versus else []
            yield card("How to read the results", *remarks(CAVEATS["score"], *map(unnamed, result.notes)))
            shown += figures(result, "volcano")
            for top in result.items[:1]:
                shown += figures(contrast.explain_cohort(run, cohort, top.id, versus=versus, limit=6))
        yield card(f"Top {type_in_words(type)} nodes", *shown)


def _files_in(part: object) -> Iterator[str]:
    if isinstance(part, Table):
        yield part.table.name
    elif isinstance(part, Section | list):
        for each in part if isinstance(part, list) else vars(part).values():
            yield from _files_in(each)


def _who(title: str, group: Described, unnamed: Callable[[str], str]) -> Element:
    steps = [Tally(unnamed(step.label), step.patients) for step in group.attrition]
    parts = {"After each criterion": steps, "Age": group.age, "Sex": group.sex}
    tallies = (tag("div", tag("h3", name), table("tallies", rows)) for name, rows in parts.items() if rows)
    said = tag("p", f"{group.patients:,} patients: {unnamed(group.definition)}.")
    return card(title, said, tag("div", *tallies, class_="thirds"))
