"""The tables [recompute] and [cluster]."""

from psev.core.sections import Section


class RecomputeSettings(Section):
    pass


class ClusterSettings(Section):
    pass
