"""Builds the candidates model."""

from collections.abc import Iterator

from psev.app.highlights import TOP_GENES, highlights_of
from psev.app.models.candidates.comorbidity import Comorbidity
from psev.app.models.candidates.known import known_of, stored_leads
from psev.app.models.candidates.stored import FOLDER
from psev.app.models.candidates.training import Training
from psev.app.models.inputs import BuildInputs
from psev.app.models.registry import Model
from psev.app.queries.candidates import candidates
from psev.app.storage.nested import save
from psev.app.storage.run import Run
from psev.app.storage.versions import Draft
from psev.core.graph import Node
from psev.core.identifiers import CONDITION_TYPES
from psev.core.store import Highlights
from psev.engine.candidates.background import Background


def build_candidates(inputs: BuildInputs, draft: Draft) -> str:
    with inputs.progress.stage("Learning to rank genes"):
        background = Background(inputs.graph)
        known = known_of(inputs.graph, background, stored_leads(inputs.snapshot))
        model = Training(background, known, Comorbidity.of(inputs, with_codes=True), inputs.threads).model()
        save(model, draft.folder / FOLDER)
    diseases, traits = len(model.graph.anchors), len(known.catalog.traits)
    draft.manifest[FOLDER] = {"diseases": diseases, "taught_by": model.discovery.taught_by}
    catalog = f" and {traits:,} GWAS traits" if traits else ""
    return f"Built a ranker of candidate genes from the genes of {diseases:,} diseases{catalog}."


def candidate_highlights(run: Run) -> Iterator[Highlights]:
    """For each condition that patients have."""
    for query in (Node(*run.graph.label(node)) for node in run.psevs.row_of):
        if query.type in CONDITION_TYPES:
            top = candidates(run, query.id, paths=0, limit=TOP_GENES).items
            yield highlights_of("CANDIDATE", query, top, "score", "popularity", "specific", "related")


MODEL = Model(build_candidates, candidate_highlights)
