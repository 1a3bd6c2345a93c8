"""Prometheus metrics, by route pattern: no label holds anything that a client sent."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import get_args

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from psev.app.operations.logs import log
from psev.app.storage.status import State
from psev.app.workspace import Workspace
from psev.core.errors import PsevError

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1, 5)


class Metrics:
    """Middleware that times each request, and may log it."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry, access_log: bool) -> None:
        self._app, self._access_log = app, access_log
        self._seconds = Histogram(
            "psev_request_seconds", "Time to answer", ("route", "status"), buckets=_BUCKETS, registry=registry
        )
        ProcessCollector(registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def observing(message: Message) -> None:
            await send(message)
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "other")
                seconds = time.perf_counter() - started
                self._seconds.labels(route, message["status"]).observe(seconds)
                if self._access_log:
                    log("request", route=route, status=message["status"], seconds=round(seconds, 6))

        await self._app(scope, receive, observing)


class WorkspaceCollector(Collector):
    """Read from the workspace at each scrape, so they tell of recomputes by any process."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def collect(self) -> Iterator[Metric]:
        with suppress(PsevError):
            run = self._workspace.run
            yield InfoMetricFamily("psev_run", "The current run", {"run": run.id})
            yield _moment("psev_run_created", "When the current run was built", run.manifest["created"])
        status = self._workspace.recompute_status()
        states = GaugeMetricFamily("psev_recompute_state", "1 for the latest recompute's state", labels=["state"])
        for state in get_args(State):
            states.add_metric([state], int(state == status.state))
        yield states
        yield _moment("psev_recompute_last_success", "When a recompute last ended well, or 0", status.last_success)


def _moment(name: str, help: str, moment: str | None) -> Metric:
    seconds = datetime.fromisoformat(moment).timestamp() if moment else 0
    return GaugeMetricFamily(f"{name}_timestamp_seconds", help, seconds)
