"""One router per resource. A new one is a module here and a line in `ROUTERS`."""

from psev.api.routes import coverage, explanations, nodes, psevs, service

ROUTERS = (psevs.router, explanations.router, nodes.router, coverage.router, service.router)
