"""How every kernel is compiled."""

import warnings
from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

Kernel = TypeVar("Kernel", bound=Callable[..., object])

_OPTIONS = {"nogil": True, "error_model": "numpy"}
_NO_CACHE = "psev has no folder for compiled code, so it compiles at each start. Set NUMBA_CACHE_DIR to one."


def compiled(kernel: Kernel) -> Kernel:
    """Serial and free of the GIL: numba's own thread pool aborts under concurrent calls."""
    try:
        return cast(Kernel, njit(cache=True, **_OPTIONS)(kernel))
    except RuntimeError:  # As for a service account with no home folder.
        warnings.warn(_NO_CACHE, stacklevel=1)
        return cast(Kernel, njit(**_OPTIONS)(kernel))
