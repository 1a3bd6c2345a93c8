"""Who may ask what: the Host check, and the reader and analyst keys."""

import ipaddress
import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.types import ASGIApp, Receive, Scope, Send

from psev.api.problems import problem
from psev.core.errors import InputError

STATIC_URL = "/static"
# Everything else needs the reader key, if there is one, so a new route is closed by default.
_OPEN_PATHS = frozenset({"/", "/healthz", "/readyz", "/docs", "/openapi.json"})
_NEEDS_ANALYST = (
    "This route needs the analyst key. Send `Authorization: Bearer <key>`, "
    "with PSEV_ANALYST_KEY or the key in the link that `psev serve` printed."
)
_CHALLENGE = {"WWW-Authenticate": "Bearer"}


@dataclass(frozen=True)
class Access:
    analyst_key: str
    reader_key: str | None = None
    listens_on: str = "127.0.0.1"
    hosts: tuple[str, ...] = ()
    """Other names by which clients reach the server."""
    origins: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (self.reader_key or is_loopback(self.listens_on)):
            raise InputError(
                f"Other machines can reach {self.listens_on or 'every address'}, and no reader key is set.",
                "Set PSEV_READER_KEY to a long random text, or leave out --host.",
            )
        if self.reader_key == self.analyst_key:
            raise InputError(
                "The reader key is also the analyst key, which gives access to the records.",
                "Set PSEV_READER_KEY and PSEV_ANALYST_KEY to different texts.",
            )

    def is_own_host(self, header: str) -> bool:
        """A web page can point its own name at this server, so only known names and addresses pass."""
        with suppress(ValueError):
            name = urlsplit(f"//{header}").hostname or ""
            if name in ("localhost", self.listens_on.lower(), *map(str.lower, self.hosts)):
                return True
            return ipaddress.ip_address(name).is_loopback or not is_loopback(self.listens_on)
        return False

    def is_analyst(self, key: str) -> bool:
        return secrets.compare_digest(key.encode(), self.analyst_key.encode())

    def is_reader(self, key: str) -> bool:
        if self.reader_key is None:
            return True
        return secrets.compare_digest(key.encode(), self.reader_key.encode()) or self.is_analyst(key)


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    return False


class Guard:
    """Middleware that refuses foreign Host headers, and anybody without their key, before any body is read."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = dict(scope["headers"])
        if not self._access.is_own_host(headers.get(b"host", b"").decode("latin-1")):
            return problem(400, "The Host header is not a name of this server. Add it with `psev serve --allow-host`.")
        scheme, _, key = headers.get(b"authorization", b"").decode("latin-1").partition(" ")
        key = key.strip() if scheme.lower() == "bearer" else ""
        if self._access.is_analyst(key):
            return None
        path, is_reader = scope["path"], self._access.is_reader(key)
        # Also on loopback, since hospital servers are shared.
        if scope["method"] == "POST" or path.startswith("/v1/runs"):
            return problem(403, _NEEDS_ANALYST) if is_reader and self._access.reader_key else _challenge(_NEEDS_ANALYST)
        if is_reader or path in _OPEN_PATHS or path.startswith((f"{STATIC_URL}/", "/explorer/")):
            return None
        return _challenge("This route needs the reader key. Send `Authorization: Bearer <key>`.")


def _challenge(detail: str) -> Response:
    return problem(401, detail, headers=_CHALLENGE)


async def require_analyst(
    request: Request,
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(scheme_name="key", auto_error=False))],
) -> None:
    """Marks a route as the analyst's in the schema, and closes one that the guard's rule does not."""
    access: Access = request.app.state.access
    if not (given and access.is_analyst(given.credentials)):
        raise HTTPException(401, _NEEDS_ANALYST, _CHALLENGE)
