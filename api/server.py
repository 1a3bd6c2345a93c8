"""The application, and the server that runs it."""

import gc
import logging
import socket
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import uvicorn
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from prometheus_client import CollectorRegistry

import psev
from psev.api.access import STATIC_URL, Access, Guard
from psev.api.docs import add_docs
from psev.api.etags import ETags
from psev.api.limits import Limited, Limits
from psev.api.metrics import Metrics, WorkspaceCollector
from psev.api.problems import RESPONSES, handle_errors
from psev.api.routes import ROUTERS
from psev.app.operations.logs import log, log_as_json
from psev.app.workspace import Workspace
from psev.core.errors import InputError, PsevError
from psev.core.settings import Environment

_SECONDS_BETWEEN_LOOKS = 1


def create_app(
    workspace: Workspace, access: Access, limits: Limits | None = None, *, access_log: bool = False
) -> FastAPI:
    app = FastAPIOffline(
        None, None, title="psev", version=str(psev.__version__), static_url=STATIC_URL, responses=RESPONSES
    )
    app.state.workspace, app.state.access, app.state.metrics = workspace, access, CollectorRegistry()
    for router in ROUTERS:
        app.include_router(router)
    add_docs(app)
    handle_errors(app)
    app.state.metrics.register(WorkspaceCollector(workspace))
    # The last that is added is the first that a request meets.
    app.add_middleware(ETags)
    app.add_middleware(Limited, limits=limits or Limits(), registry=app.state.metrics)
    app.add_middleware(Guard, access=access)
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=[origin.rstrip("/") for origin in access.origins],
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", "If-None-Match"],
            expose_headers=["Psev-Run", "ETag", "Location", "Retry-After"],
        )
    app.add_middleware(Metrics, registry=app.state.metrics, access_log=access_log)
    return app


def serve(
    workspace: Workspace,
    host: str,
    port: int,
    *,
    hosts: Sequence[str] = (),
    origins: Sequence[str] = (),
    max_heavy: int = Limits.heavy,
    access_log: bool = False,
    announce: Callable[[str], None],
) -> None:
    """Serve until stopped. `announce` is given the link to open."""
    environment = Environment()
    given_key = environment.analyst_key and environment.analyst_key.get_secret_value()
    reader_key = environment.reader_key.get_secret_value() if environment.reader_key else None
    access = Access(given_key or workspace.analyst_key(), reader_key, host, tuple(hosts), tuple(origins))
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}.", "Choose another --port.") from None
    # Without this, each small reply would wait 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    log_as_json()
    app = create_app(workspace, access, Limits(heavy=max_heavy), access_log=access_log)
    # Not uvicorn's own access log: what people look up can be telling.
    config = uvicorn.Config(app, log_config=None, access_log=False, ws="none")
    # A light request needs the interpreter several times, and would wait 5 ms for it each time beside a heavy one.
    sys.setswitchinterval(0.0002)
    address = f"[{host}]" if ":" in host else host
    announce(f"http://{address}:{listener.getsockname()[1]}/" + ("" if given_key else f"#key={access.analyst_key}"))
    threading.Thread(target=_follow_runs, args=(workspace,), daemon=True).start()
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _follow_runs(workspace: Workspace) -> None:
    """Requests find a new run by themselves. This readies it, and lets go of the last also while none come."""
    seen = None
    while True:
        try:
            if (id := workspace.layout.runs.current_id()) != seen:
                seen = id
                workspace.warm_up()
                log("serving", run=id)
                # What is loaded by now lives as long as the run, so the collector need not walk it again until then.
                gc.unfreeze()
                gc.collect()
                gc.freeze()
        except PsevError as error:
            log("run_unreadable", logging.ERROR, cause=error.cause, remedy=error.remedy)
        time.sleep(_SECONDS_BETWEEN_LOOKS)
