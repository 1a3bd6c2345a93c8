"""A report, and what it says of a run. It is handed around, so it holds top ranks and nothing more."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element

from psev.app.figures.plot import type_in_words
from psev.app.queries import markers
from psev.app.queries.coverage import coverage
from psev.app.queries.entry_points import entry_points
from psev.app.queries.evaluation import Evaluation, evaluation, heatmap
from psev.app.queries.explanation import explain
from psev.app.queries.maps import embedding_map
from psev.app.queries.overview import overview
from psev.app.queries.ranking import rank
from psev.app.report.cohort import METHOD, of_cohort
from psev.app.report.columns import CAVEATS
from psev.app.report.file_names import hide_files
from psev.app.report.markup import tag
from psev.app.report.parts import card, document, figures, remarks, table
from psev.app.report.tops import ROWS, top_count, top_types
from psev.app.storage.run import Run
from psev.core.cohorts import COHORT, Definition, parsed
from psev.core.errors import InputError, NotFoundError, QueryError
from psev.core.identifiers import DISEASE

_DISEASES = 3


def report(
    run: Run,
    output: str | os.PathLike[str] = "report.html",
    *,
    cohort: Definition | None = None,
    versus: Definition | None = None,
) -> Path:
    """Write one HTML file about the run, or about a cohort against `versus` or everybody else."""
    path = Path(output).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError.at(path, "a report is an HTML file.", "Give a name that ends in .html.")
    if cohort is None and versus is not None:
        raise QueryError("There is no cohort to compare with `versus`.", "Give a cohort too.")
    about = overview(run)
    title = "Report on a run" if cohort is None else "Report on a cohort"
    body = [
        tag("p", f"psev · run {run.id}", class_="kicker"),
        tag("h1", title),
        *([tag("p", run.notice, class_="notice")] if run.notice else []),
        tag("p", CAVEATS["psev"], class_="lead"),
        *(_of_run(run) if cohort is None else of_cohort(run, cohort, versus)),
        card("Methods", tag("p", about.methods), None if cohort is None else tag("p", METHOD)),
        *remarks(CAVEATS["use"]),
    ]
    groups = (parsed(COHORT, group) for group in (cohort, versus) if group is not None)
    hide_files(body, run.manifest["settings"], *groups)
    try:
        path.write_text(document(title, body), encoding="utf-8")
    except OSError as error:
        raise InputError.at(path, f"{error.strerror}.", "Choose another --output.") from None
    return path


def _of_run(run: Run) -> Iterator[Element]:
    yield card("What the run holds", table("types", overview(run).items), *figures(entry_points(run, limit=ROWS)))
    reach = coverage(run, limit=ROWS)
    lost = tag("h3", "The commonest codes that reach no node"), table("unmapped", reach.items)
    yield card("Mapping coverage", *figures(reach), *lost)
    type = top_types(run)[0]
    for disease in entry_points(run, type=DISEASE if DISEASE in run.graph.spans else None, limit=_DISEASES).items:
        ranking = rank(run, disease.id, type=type, limit=top_count(run, type, ROWS))
        why = [figure for top in ranking.items[:1] for figure in figures(explain(run, disease.id, top.id, limit=6))]
        said = remarks(*ranking.remarks(), CAVEATS["z"])
        yield card(f"{disease.name}: top {type_in_words(type)} nodes", *said, table("ranking", ranking.items), *why)
    yield card("Which cohorts are alike", *figures(embedding_map(run)))
    optional: Sequence[Callable[[Run], Iterator[Element]]] = (_heatmap, _markers, _evaluation)
    for section in optional:
        with suppress(NotFoundError):
            yield from section(run)


def _heatmap(run: Run) -> Iterator[Element]:
    yield card("Diseases and genes", *figures(heatmap(run)))


def _markers(run: Run) -> Iterator[Element]:
    for summary in getattr(markers.markers(run), "items", []):
        if not summary.problem:
            study = markers.markers(run, summary.name)
            ranks, *networks = figures(study)
            shown = table("markers", study.items[:ROWS]), ranks, tag("div", *networks, class_="thirds")
            yield card(f"Lab markers: {summary.name}", *remarks(*study.remarks()), *shown)


def _evaluation(run: Run) -> Iterator[Element]:
    try:
        experiments = evaluation(run).items
    except NotFoundError as error:
        yield card("Evaluation", *remarks(str(error)))
        return
    for each in experiments:
        drawn = tag("div", *figures(Evaluation(run.id, None, 1, [each], [])), class_="columns")
        yield card(f"Evaluation: {each.title}", tag("p", each.description), drawn, *remarks(*each.notes))
