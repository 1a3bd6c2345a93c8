"""One router per resource. A new one is a module here and its name in `_MODULES`."""

from psev.api.routes import (
    candidates,
    cohorts,
    coverage,
    evaluation,
    explanations,
    explorer,
    figures,
    markers,
    nodes,
    overview,
    psevs,
    runs,
    service,
)

_MODULES = (
    *(overview, psevs, candidates, explanations, cohorts, markers, nodes, coverage, evaluation),
    *(figures, runs, service, explorer),
)
ROUTERS = tuple(module.router for module in _MODULES)
