"""One router per module. A new one is a module here and its name in `ROUTERS`; a plain query needs neither."""

from psev.api.routes import cohorts, downloads, explorer, figures, markers, queries, runs, service

ROUTERS = tuple(module.router for module in (downloads, queries, cohorts, markers, figures, runs, service, explorer))
