"""The table [evaluation]."""

from psev.core.sections import Section


class EvaluationSettings(Section):
    pass
