"""Runs every experiment on a run, and stores the figures with it."""

import math
from dataclasses import replace

from psev.app.evaluation.figures import Experiment, Skipped
from psev.app.evaluation.registry import GROUPS
from psev.app.evaluation.stored import Group, read_groups, write_groups
from psev.app.evaluation.study import Study
from psev.app.models.inputs import BuildInputs
from psev.app.queries.evaluation import Evaluation, evaluation, named_groups
from psev.core.errors import NotFoundError, TooLittleDataError
from psev.loaders.side_effect_sites import Sites, read_sites
from psev.loaders.tables import Reader, connect


def evaluate(inputs: BuildInputs, only: list[str] | None) -> Evaluation:
    """`only` names groups, or experiments of a stored group. The other groups' figures stay as they are."""
    stored = read_groups(inputs.run) if only else {}
    chosen = named_groups({name: stored.get(name, Group()) for name in GROUPS}, only)
    study = Study(inputs, _sites(inputs))
    every = stored | {name: _run(name, study) for name in chosen}
    write_groups(inputs.run, {name: every[name] for name in GROUPS if name in every})
    return evaluation(inputs.run, only=chosen)


def _sites(inputs: BuildInputs) -> Sites | None:
    """Read before any experiment, so that a bad file costs no wait."""
    if path := inputs.settings.evaluation.side_effect_anatomy:
        with connect(inputs.scratch) as db:
            return read_sites(Reader(db, inputs.scratch), path, inputs.graph.nodes)
    return None


def _run(name: str, study: Study) -> Group:
    group = Group()
    try:
        for outcome in GROUPS[name](study):
            if isinstance(outcome, Experiment):
                group.experiments.append(_defined(outcome))
            elif isinstance(outcome, Skipped):
                group.skipped.append(outcome)
            else:
                group.picture = outcome
    except (TooLittleDataError, NotFoundError) as error:
        group.skipped.append(Skipped(name, str(error).strip()))
    return group


def _defined(experiment: Experiment) -> Experiment:
    """JSON has no NaN, which is what a ratio of nothing gives."""
    figures = [figure for figure in experiment.figures if math.isfinite(figure.value)]
    lost = len(experiment.figures) - len(figures)
    return replace(
        experiment, figures=figures, notes=experiment.notes + [f"{lost} figures are undefined."] * bool(lost)
    )
