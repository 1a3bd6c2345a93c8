"""ETags on stored results, and no caching of anything else under /v1."""

import hashlib

from starlette.types import ASGIApp, Message, Receive, Scope, Send


def is_tagged(method: str, path: str) -> bool:
    return method == "GET" and path.startswith("/v1/") and not path.startswith("/v1/runs")


class ETags:
    """The tag is a hash of the reply, not the run's id: `psev evaluate` or an upgrade changes replies within a run."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1/"):
            return await self._app(scope, receive, send)
        start: Message = {}

        async def tagging(message: Message) -> None:
            if message["type"] == "http.response.start":
                return start.update(message)
            if start:
                if (
                    start["status"] == 200
                    and is_tagged(scope["method"], scope["path"])
                    and not message.get("more_body")
                ):
                    _tag(scope, start, message)
                else:
                    start["headers"] = [*start["headers"], (b"cache-control", b"no-store")]
                await send(dict(start))
                start.clear()
            return await send(message)

        return await self._app(scope, receive, tagging)


def _tag(scope: Scope, start: Message, body: Message) -> None:
    tag = b'"%s"' % hashlib.sha256(body["body"]).hexdigest()[:32].encode()
    headers = [(b"etag", tag), (b"cache-control", b"private, no-cache")]
    if any(name == b"if-none-match" and (tag in value or value == b"*") for name, value in scope["headers"]):
        start["status"], start["headers"], body["body"] = 304, headers, b""
    else:
        start["headers"] = [*start["headers"], *headers]
