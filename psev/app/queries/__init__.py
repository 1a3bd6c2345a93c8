"""One module per question that a run answers. Each function takes the run first, and is named in `registry`."""

from psev.app.queries.query import submodules_on_demand

__getattr__ = submodules_on_demand(__name__)
