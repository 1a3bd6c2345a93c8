"""The application, and the server that runs it."""

import gc
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from prometheus_client import CollectorRegistry

from psev.api.access import STATIC_URL, Access, Guard
from psev.api.docs import add_docs
from psev.api.metrics import Metrics
from psev.api.problems import RESPONSES, handle_errors
from psev.api.routes import ROUTERS
from psev.app.workspace import Workspace
from psev.core.errors import InputError, PsevError
from psev.core.settings import Environment


def create_app(workspace: Workspace, access: Access) -> FastAPI:
    app = FastAPIOffline(None, None, title="psev", version=version("psev"), static_url=STATIC_URL, responses=RESPONSES)
    app.state.workspace, app.state.access, app.state.metrics = workspace, access, CollectorRegistry()
    for router in ROUTERS:
        app.include_router(router)
    add_docs(app)
    handle_errors(app)
    app.add_middleware(Guard, access=access)
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=[origin.rstrip("/") for origin in access.origins],
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
            expose_headers=["Psev-Run"],
        )
    app.add_middleware(Metrics, registry=app.state.metrics)
    return app


def serve(
    workspace: Workspace,
    host: str,
    port: int,
    *,
    hosts: Sequence[str] = (),
    origins: Sequence[str] = (),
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

    # No access log: what people look up can be telling.
    config = uvicorn.Config(create_app(workspace, access), log_level="warning", access_log=False, ws="none")
    threading.Thread(target=_warm_up, args=(workspace,), daemon=True).start()
    address = f"[{host}]" if ":" in host else host
    announce(f"http://{address}:{listener.getsockname()[1]}/docs" + ("" if given_key else f"#key={access.analyst_key}"))
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _warm_up(workspace: Workspace) -> None:
    # A missing or damaged run is /readyz's to report.
    with suppress(PsevError):
        workspace.warm_up()
    # What is loaded by now lives as long as the server, so the collector need not walk it again.
    gc.freeze()
