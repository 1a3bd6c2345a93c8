"""One router per resource. A new one is a module here and its name in `_MODULES`."""

from psev.api.routes import (
    candidates,
    cohorts,
    coverage,
    evaluation,
    explanations,
    markers,
    nodes,
    psevs,
    runs,
    service,
)

_MODULES = (psevs, candidates, explanations, cohorts, markers, nodes, coverage, evaluation, runs, service)
ROUTERS = tuple(module.router for module in _MODULES)
