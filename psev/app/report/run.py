"""What a report says of a run."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from xml.etree.ElementTree import Element

from psev.app.figures.words import plural
from psev.app.queries import markers
from psev.app.queries.coverage import coverage
from psev.app.queries.entry_points import entry_points
from psev.app.queries.evaluation import evaluation, heatmap
from psev.app.queries.explanation import explain
from psev.app.queries.maps import embedding_map
from psev.app.queries.overview import overview
from psev.app.queries.ranking import rank
from psev.app.report.caveats import CAVEATS
from psev.app.report.markup import paragraph, tag
from psev.app.report.parts import card, figures, remarks
from psev.app.report.tables import table
from psev.app.report.tops import CARRIERS, ROWS, top_count, top_types
from psev.app.storage.run import Run
from psev.core.errors import NotFoundError
from psev.core.identifiers import DISEASE

_DISEASES = 3


def of_run(run: Run) -> Iterator[Element]:
    about = overview(run)
    yield card("What the run holds", table("types", about.items), *figures(entry_points(run, limit=ROWS)))
    yield _coverage(run)
    yield from _diseases(run)
    yield card("Which cohorts are alike", *figures(embedding_map(run)))
    # A run can lack these, or the data for them.
    with suppress(NotFoundError):
        yield card("Diseases and genes", *figures(heatmap(run)))
    with suppress(NotFoundError):
        yield from _markers(run)
    yield from _evaluation(run)
    yield card("Methods", tag("p", about.methods))


def _coverage(run: Run) -> Element:
    reach = coverage(run, limit=ROWS)
    lost = tag("h3", "The commonest codes that reach no node"), table("unmapped", reach.items)
    return card("Mapping coverage", *figures(reach), *lost, *remarks(*reach.advice, CAVEATS["mapping"]))


def _diseases(run: Run) -> Iterator[Element]:
    type = top_types(run)[0]
    for disease in entry_points(run, type=DISEASE if DISEASE in run.graph.spans else None, limit=_DISEASES).items:
        ranking = rank(run, disease.id, type=type, limit=top_count(run, type, ROWS))
        why = [each for top in ranking.items[:1] for each in figures(explain(run, disease.id, top.id, limit=CARRIERS))]
        said = remarks(*ranking.remarks(), CAVEATS["z"])
        yield card(f"{disease.name}: top {plural(type)}", *said, table("ranking", ranking.items), *why)


def _markers(run: Run) -> Iterator[Element]:
    for summary in getattr(markers.markers(run), "items", []):
        if not summary.problem:
            study = markers.markers(run, summary.name)
            ranks, *networks = figures(study)
            shown = table("markers", study.items[:ROWS]), ranks, tag("div", *networks, class_="thirds")
            yield card(f"Lab markers: {summary.name}", *remarks(*study.remarks()), *shown)


def _evaluation(run: Run) -> Iterator[Element]:
    try:
        stored = evaluation(run)
    except NotFoundError as error:
        yield card("Evaluation", *remarks(str(error)))
        return
    for each in stored.items:
        drawn = tag("div", *figures(replace(stored, items=[each])), class_="columns")
        yield card(f"Evaluation: {each.title}", paragraph(each.description), drawn, *remarks(*each.notes))
