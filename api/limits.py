"""Limits on heavy requests, which are those that read the records, so that they cannot starve the light ones."""

import asyncio
from collections import deque
from dataclasses import dataclass

from anyio import CapacityLimiter, Semaphore, to_thread
from fastapi import Response
from prometheus_client import CollectorRegistry, Gauge
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from psev.api.problems import problem


@dataclass(frozen=True)
class Limits:
    heavy: int = 2
    """How many run at once."""
    waiting: int = 64
    body_bytes: int = 256 * 2**20
    """Room for the longest list of people."""
    body_seconds: float = 60


def is_heavy(scope: Scope) -> bool:
    """No other route reads a body."""
    if scope["type"] != "http":
        return False
    method, path = scope["method"], scope["path"]
    return bool(path == "/v1/runs/compare" or (method == "POST" and path != "/v1/runs"))


class Limited:
    """Middleware. A body is read only in its request's turn, so that few are ever in memory."""

    def __init__(self, app: ASGIApp, limits: Limits, registry: CollectorRegistry) -> None:
        self._app, self._limits = app, limits
        self._turns, self._threads, self._admitted = Semaphore(limits.heavy), CapacityLimiter(limits.heavy), 0
        gauge = Gauge("psev_heavy_requests", "Heavy requests that are running or waiting", registry=registry)
        gauge.set_function(lambda: self._admitted)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not is_heavy(scope):
            return await self._app(scope, receive, send)
        answer = await self._in_turn(scope, receive)
        if isinstance(answer, Response):
            return await answer(scope, receive, send)
        for message in answer:
            await send(message)
        return None

    async def _in_turn(self, scope: Scope, receive: Receive) -> Response | list[Message]:
        limits = self._limits
        if int(dict(scope["headers"]).get(b"content-length", 0)) > limits.body_bytes:
            return self._too_large()
        if self._admitted >= limits.heavy + limits.waiting:
            return problem(429, "Too many heavy queries are waiting. Try again soon.", headers={"Retry-After": "1"})
        self._admitted += 1
        try:
            async with self._turns:
                body = await self._read(receive)
                if isinstance(body, Response):
                    return body
                # In a loop of its own, since FastAPI parses and checks a body in the loop that serves it.
                return await to_thread.run_sync(lambda: asyncio.run(self._answer(scope, body)), limiter=self._threads)
        finally:
            self._admitted -= 1

    async def _read(self, receive: Receive) -> Response | deque[Message]:
        body: deque[Message] = deque()
        size = 0
        try:
            async with asyncio.timeout(self._limits.body_seconds):
                while not body or body[-1].get("more_body"):
                    body.append(await receive())
                    if (size := size + len(body[-1].get("body", b""))) > self._limits.body_bytes:
                        return self._too_large()
        except TimeoutError:
            return problem(408, f"The body took over {self._limits.body_seconds:g} seconds to arrive. Send it again.")
        return body

    async def _answer(self, scope: Scope, body: deque[Message]) -> list[Message]:
        answer: list[Message] = []

        async def receive() -> Message:
            # After the body, only a disconnection could come, and none does.
            return body.popleft() if body else await asyncio.Future[Message]()

        async def send(message: Message) -> None:
            answer.append(message)

        await self._app(scope, receive, send)
        return answer

    def _too_large(self) -> Response:
        return problem(413, f"The body is over {self._limits.body_bytes:,} bytes. Use Python or the command line.")
