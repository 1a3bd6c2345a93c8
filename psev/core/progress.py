"""How long work reports on itself, without knowing who is watching."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]


def ignore(amount: int) -> None:
    """An `Advance` for when nobody is watching."""


class Progress:
    """Times each stage and shows nothing. The command line draws bars by overriding `show`."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str, total: int | None = None) -> Iterator[Advance]:
        started = time.perf_counter()
        with self.show(name, total) as advance:
            yield advance
        self.seconds[name] = round(time.perf_counter() - started, 3)

    @contextmanager
    def show(self, name: str, total: int | None) -> Iterator[Advance]:
        yield ignore
