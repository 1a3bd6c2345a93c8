"""The queries that read the records, and so need the analyst key."""

from psev.app.queries.query import submodules_on_demand

__getattr__ = submodules_on_demand(__name__)
