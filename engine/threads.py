"""Work shared among threads in pieces that do not depend on how many threads there are."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")
Task = TypeVar("Task")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spans(size: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def in_threads(work: Callable[[Piece], Outcome], pieces: Sequence[Piece], threads: int) -> Iterator[Outcome]:
    """Outcomes in the order of the pieces. BLAS gets one thread, as its own split would move last digits."""
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        for task in started_ahead(lambda piece: pool.submit(work, piece), pieces, 2 * threads):
            yield task.result()


def started_ahead(start: Callable[[Piece], Task], pieces: Sequence[Piece], most: int) -> Iterator[Task]:
    """Tasks in order. Few are started at a time, or large outcomes would pile up before a slow disk."""
    started: deque[Task] = deque()
    for piece in pieces:
        started.append(start(piece))
        if len(started) >= most:
            yield started.popleft()
    while started:
        yield started.popleft()
