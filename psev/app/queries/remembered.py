"""What queries work out once for each run."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from psev.app.storage.run import Run

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def once_per_run(work: Callable[Concatenate[Run, Arguments], Answer]) -> Callable[Concatenate[Run, Arguments], Answer]:
    """`functools.cache` would keep the run alive, and so from being pruned."""
    answers: WeakKeyDictionary[Run, dict[Hashable, Answer]] = WeakKeyDictionary()
    working = Lock()

    def remembering(run: Run, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        key = (args, *kwargs.items())
        with working:
            if key not in (known := answers.setdefault(run, {})):
                known[key] = work(run, *args, **kwargs)
        return known[key]

    return wraps(work)(remembering)
