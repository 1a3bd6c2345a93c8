"""The table [markers]."""

from psev.core.sections import Section


class MarkerSettings(Section):
    pass
