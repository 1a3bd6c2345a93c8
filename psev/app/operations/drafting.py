"""The steps that fill a new run's folder, in their order."""

import shutil
from functools import partial

from psev.app.models.coverage.build import build_coverage
from psev.app.models.inputs import BuildInputs
from psev.app.models.records.build import build_records
from psev.app.models.registry import MODEL_NAMES, model_named, wanted_models
from psev.app.operations.checks import Totals
from psev.app.operations.steps import Steps
from psev.app.storage.files import write_codebook
from psev.app.storage.run_graph import write_run_graph
from psev.app.storage.versions import Draft
from psev.core.errors import TooLittleDataError


def write_shared_parts(inputs: BuildInputs, draft: Draft, steps: Steps) -> Totals:
    """What every model may read."""
    steps.once("graph", partial(_write_graph, inputs, draft))
    with inputs.progress.stage("Writing the code book"):
        write_codebook(draft.folder / "codebook", inputs.codes.showable(inputs.min_patients))
    steps.once("records", partial(build_records, inputs, draft))
    return Totals(*steps.once("coverage", partial(build_coverage, inputs, draft)))


def write_models(inputs: BuildInputs, draft: Draft, steps: Steps) -> list[str]:
    """Returns a line for the report about each."""
    notes, wanted = [], wanted_models(inputs.settings)
    draft.manifest["not_built"] = not_built = {
        name: f'Add "{name}" to `models` in psev.toml, and build again.' for name in MODEL_NAMES if name not in wanted
    }
    for name in wanted:
        note = steps.once(name, partial(_build_model, name, inputs, draft))
        if name not in draft.manifest:
            not_built[name], note = note, f"Built no {name} model. {note}"
        elif name in steps.taken_over:
            note = f"The {name} model is as it was."
        notes.append(note)
    return notes


def _write_graph(inputs: BuildInputs, draft: Draft) -> None:
    with inputs.progress.stage("Making the transition matrix"):
        write_run_graph(draft.folder / "graph", inputs.graph)


def _build_model(name: str, inputs: BuildInputs, draft: Draft) -> str:
    """A line for the report, or why there is no such model."""
    try:
        return model_named(name).build(inputs, draft)
    except TooLittleDataError as error:
        shutil.rmtree(draft.folder / name, ignore_errors=True)
        draft.manifest.pop(name, None)
        return str(error)
