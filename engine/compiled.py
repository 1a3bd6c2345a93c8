"""How every kernel is compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

Kernel = TypeVar("Kernel", bound=Callable[..., object])


def compiled(kernel: Kernel) -> Kernel:
    """Serial and free of the GIL: numba's own thread pool aborts under concurrent calls."""
    return cast(Kernel, njit(cache=True, nogil=True, error_model="numpy")(kernel))
