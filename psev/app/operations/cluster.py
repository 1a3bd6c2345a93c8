"""Where pieces of work run: here, or on a Dask cluster whose workers see the same files."""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from psev.app.operations.freshness import code_hash
from psev.core.errors import InputError, StoreError
from psev.core.settings.operations import ClusterSettings
from psev.engine.threads import in_threads, started_ahead

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")


class Machines:
    """This one alone."""

    def map(self, work: Callable[[Piece], Outcome], pieces: Sequence[Piece], threads: int = 1) -> Iterator[Outcome]:
        """Outcomes in the order of the pieces. A piece is done again if its worker dies, so that must be safe."""
        return map(work, pieces) if threads == 1 else in_threads(work, pieces, threads)


class Cluster(Machines):
    def __init__(self, client: Any, settings: ClusterSettings, sign: Path) -> None:
        self._client, self._settings, self._sign = client, settings, sign

    def map(self, work: Callable[[Piece], Outcome], pieces: Sequence[Piece], threads: int = 1) -> Iterator[Outcome]:
        def start(piece: Piece) -> Any:
            # With no arguments of its own, or Dask would look for tasks in them, and show them.
            return self._client.submit(partial(_on_worker, work, self._sign, code_hash(), piece), pure=False)

        for outcome, error in self._ends(start, pieces):
            if error:
                raise error
            yield outcome

    def _wait_for(self, task: Any) -> None:
        """Dask itself would wait for ever once the last worker has gone."""
        worker_seen = time.monotonic()
        while not task.done():
            try:
                task.exception(timeout=1)
            except TimeoutError:
                if self._client.nthreads():
                    worker_seen = time.monotonic()
                elif time.monotonic() - worker_seen > self._settings.wait:
                    cause = f"The cluster at {self._settings.address} has no workers."
                    raise StoreError(cause, "Start some with `dask worker`.") from None

    def _ends(self, start: Callable[[Piece], Any], pieces: Sequence[Piece]) -> Iterator[tuple[Any, Exception | None]]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            for task in started_ahead(start, pieces, max(4, 2 * sum(self._client.nthreads().values()))):
                self._wait_for(task)
                yield task.result()
        except KilledWorker:
            raise StoreError("Several workers died on one piece of work.", "Give each more memory.") from None
        except (CancelledError, ClosedClientError, OSError):
            cause = f"The connection to the cluster at {self._settings.address} was lost."
            raise StoreError(cause, "Start its scheduler again and repeat the command.") from None


def _on_worker(work: Callable[[Piece], Any], sign: Path, code: str, piece: Piece) -> tuple[Any, Exception | None]:
    """An error is returned, since a worker would log one that is raised, together with the work's arguments."""
    if not sign.exists():
        remedy = "Mount it and the inputs at the same paths on every worker, and run the workers as its owner."
        return None, StoreError("A worker cannot see the workspace.", remedy)
    if code != code_hash():
        return None, StoreError("A worker has other versions of psev or its packages.", "Install the same on each.")
    try:
        return work(piece), None
    except Exception as error:
        return None, error


@contextmanager
def machines_of(settings: ClusterSettings | None, scratch: Path) -> Iterator[Machines]:
    if settings is None:
        yield Machines()
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("[cluster] needs Dask.", "Install psev with its extra: psev[cluster].") from None
    # It goes with the scratch folder, so what is left of a killed build's work does not start either.
    sign = scratch / f"cluster-{secrets.token_hex(8)}"
    sign.touch()
    try:
        client: Any = Client(settings.address, timeout=settings.wait, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, TypeError) as error:
        # Dask raises TypeError for tls:// without certificates.
        remedy = "Start `dask scheduler` there, or correct `address` under [cluster]."
        remedy = remedy if isinstance(error, OSError) else "Name the certificates in Dask's configuration."
        raise StoreError(f"The cluster at {settings.address} cannot be reached.", remedy) from None
    with client:
        yield Cluster(client, settings, sign)
