"""Builds the studies that psev.toml names."""

from collections.abc import Iterator
from functools import partial

from psev.app.models.inputs import BuildInputs
from psev.app.models.markers.references import write_references
from psev.app.models.markers.results import MarkerStudy, StudySummary
from psev.app.models.markers.stored import FOLDER, StoredStudies, write_studies
from psev.app.models.registry import Model
from psev.app.storage.run import Run
from psev.app.storage.versions import Draft
from psev.core.errors import QueryError
from psev.core.graph import Node
from psev.core.store import Highlights

_FIGURES = ("rank", "sr", "pr_by_chance", "p", "p_adjusted", "significant")


def build_markers(inputs: BuildInputs, draft: Draft) -> str:
    notes, summaries, studies = write_references(inputs), [], []
    for design in inputs.settings.markers.studies:
        from psev.app.models.markers.study import study  # scikit-learn is slow to import.

        over_parts = partial(inputs.over_parts, "Reading lab results")
        try:
            with inputs.progress.stage(f"Markers of {design.name}"):
                found = study(inputs.run, design, design.name, over_parts, inputs.scratch, inputs.threads)
        except QueryError as error:
            summaries.append(StudySummary(design.name, problem=str(error)))
            notes.append(f"Made no marker study '{design.name}'. {error}")
            continue
        significant = [item.name for item in found.items if item.significant]
        cases, controls = found.cases.patients, found.controls.patients
        studies.append(found)
        summaries.append(StudySummary(design.name, cases, controls, len(found.items), significant))
        notes.append(
            f"Marker study '{design.name}': {cases:,} cases, {controls:,} controls and {len(found.items)} "
            f"measurements. Above chance: {', '.join(significant) or 'none'}."
        )
    write_studies(draft.folder / FOLDER, summaries, studies)
    draft.manifest[FOLDER] = {"studies": len(studies)}
    return "\n".join(notes if summaries else [*notes, "No marker study is named in psev.toml."])


def marker_highlights(run: Run) -> Iterator[Highlights]:
    stored = StoredStudies.of(run)
    for summary in stored.summaries:
        if not summary.problem:
            yield from _highlights(stored.study(summary.name, run))


def _highlights(study: MarkerStudy) -> Iterator[Highlights]:
    nodes = {item.id: Node(item.id, item.name, "Measurement") for item in study.items}
    ranked = [
        (nodes[item.id], {"score": item.pr} | {name: getattr(item, name) for name in _FIGURES}) for item in study.items
    ]
    yield Highlights("MARKER", Node(f"STUDY:{study.name}", str(study.name), "MarkerStudy"), ranked)
    of_study: dict[str, object] = {"study": study.name}
    for network in study.networks:
        for rank, edge in enumerate(network.edges, 1):
            figures = {"network": network.name, "rank": rank, "score": edge.weight, "frequency": edge.frequency}
            yield Highlights("PREDICTS", nodes[edge.source], [(nodes[edge.target], of_study | figures)])
    for item in study.items:
        linked = [(Node(each.id, each.name, each.type), of_study | {"outcome": each.outcome}) for each in item.nodes]
        yield Highlights("STANDS_FOR", nodes[item.id], linked)
        hubs = [
            (Node(gene.id, gene.name, gene.type), of_study | {"rank": rank, "score": len(gene.shared_with)})
            for rank, gene in enumerate(item.hub_genes, 1)
        ]
        yield Highlights("HUB_GENE", nodes[item.id], hubs)


MODEL = Model(build_markers, marker_highlights)
