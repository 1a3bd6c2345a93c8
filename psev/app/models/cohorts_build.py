"""Builds what cohort statistics need."""

from psev.app.models.inputs import BuildInputs
from psev.app.storage.versions import Draft


def build_cohorts(inputs: BuildInputs, draft: Draft) -> None:
    """Needs the draft's PSEVs."""
