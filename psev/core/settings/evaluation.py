"""The table [evaluation]."""

from psev.core.sections import LocalPath, Section


class EvaluationSettings(Section):
    side_effect_anatomy: LocalPath | None = None
    """A table of true links, with the columns `side_effect` and `anatomy`."""
