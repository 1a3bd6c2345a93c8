"""How the latest recompute is going, in a file that any process can read."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from json import dumps
from typing import Literal

from psev.app.queries.results import Documented
from psev.app.storage.durable import write_privately
from psev.app.storage.files import read_json
from psev.app.storage.layout import Layout
from psev.core.progress import Advance, Progress

State = Literal["never", "running", "built", "unchanged", "refused", "failed", "interrupted"]
_FILE = "recompute.json"
_LOCK = "recompute.lock"
_SECONDS_BETWEEN_UPDATES = 0.5


@dataclass
class RecomputeStatus(Documented):
    state: State = "never"
    """`refused`: the new run failed a check. `interrupted`: the process was stopped or killed."""
    started: str | None = None
    finished: str | None = None
    stage: str | None = None
    """What it is doing, or did last."""
    done: int = 0
    total: int | None = None
    """The stage's units of work, if it has any."""
    run: str | None = None
    """The current run, once it has ended well."""
    detail: str | None = None
    """Its report, or the error's cause and remedy."""
    last_success: str | None = None
    """When a recompute last ended as `built` or `unchanged`."""


def read_status(layout: Layout) -> RecomputeStatus:
    from filelock import FileLock, Timeout

    status = _stored(layout)
    if status.state == "running":
        # A process that was killed could not say so, but its lock is free.
        with suppress(Timeout, OSError), FileLock(layout.folder / _LOCK, timeout=0, mode=0o600):
            status = _stored(layout)
            status.state = "interrupted" if status.state == "running" else status.state
    return status


def _stored(layout: Layout) -> RecomputeStatus:
    with suppress(OSError, ValueError, TypeError):
        return RecomputeStatus(**read_json(layout.folder / _FILE))
    return RecomputeStatus()


class Reporting(Progress):
    """Shows what another `Progress` would, and keeps the status up to date."""

    def __init__(self, layout: Layout, shown: Progress) -> None:
        self.seconds = shown.seconds
        self._layout, self._shown, self._saved = layout, shown, 0.0
        self._status = RecomputeStatus("running", _now(), last_success=_stored(layout).last_success)

    @contextmanager
    def running(self) -> Iterator[None]:
        from filelock import FileLock

        with FileLock(self._layout.folder / _LOCK, mode=0o600):
            self._save()
            yield

    def end(self, state: State, detail: str, run: str | None = None) -> None:
        status = self._status
        status.state, status.detail, status.run, status.finished = state, detail, run, _now()
        status.last_success = status.finished if run else status.last_success
        self._save()

    @contextmanager
    def show(self, name: str, total: int | None) -> Iterator[Advance]:
        status = self._status
        status.stage, status.done, status.total = name, 0, total
        self._save()
        with self._shown.show(name, total) as shown:

            def advance(amount: int) -> None:
                shown(amount)
                status.done += int(amount)
                if time.monotonic() - self._saved > _SECONDS_BETWEEN_UPDATES:
                    self._save()

            yield advance

    def _save(self) -> None:
        self._saved = time.monotonic()
        # On a full disk, pruning must still get its turn, and the error that matters must be the one that is told.
        with suppress(OSError):
            write_privately(self._layout.folder / _FILE, dumps(asdict(self._status), default=int))


def _now() -> str:
    return datetime.now(UTC).isoformat()
