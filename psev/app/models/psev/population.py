"""Builds what cohort statistics need: each patient's entry points, and the moments of their signatures."""

import numpy as np
from scipy.sparse import csr_array, vstack

from psev.app.models.cohorts import FOLDER, Patients, Population, entry_points_of_kinds
from psev.app.models.inputs import BuildInputs
from psev.app.models.records.grouping import grouped_parts
from psev.app.storage.versions import Draft
from psev.core.comparisons import ADJUSTMENTS
from psev.engine.cohorts.signatures import moments
from psev.engine.cohorts.strata import Strata


def build_cohorts(inputs: BuildInputs, draft: Draft) -> None:
    """Needs the draft's PSEVs."""
    records, basis, leads_to = inputs.run.records, inputs.run.psevs.basis, entry_points_of_kinds(inputs.run)
    with inputs.progress.stage("Preparing cohort statistics", basis.shape[1]) as advance:
        has = csr_array(vstack([part.has() for part in grouped_parts(records, leads_to)]))
        has.sort_indices()
        patients = Patients.of(has, records)
        strata = Strata.of(np.flatnonzero(patients.entry_counts), patients.variables(ADJUSTMENTS))
        pooled = moments(has, strata, basis, inputs.threads, advance)
        Population(patients, strata, pooled, records, leads_to).save(draft.folder / FOLDER)
