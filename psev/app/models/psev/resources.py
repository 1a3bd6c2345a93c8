"""What the PSEVs will need, and whether this machine has it."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

from psev.core.errors import StoreError
from psev.engine.lanes import LANES

_BLOCK_BYTES = 2**28
_MEMINFO = Path("/proc/meminfo")
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def rows_per_block(nodes: int) -> int:
    """The solver's unit of work: enough walks to keep its lanes full, and few enough to hold several blocks."""
    return LANES * min(max(_BLOCK_BYTES // (4 * nodes * LANES), 1), 8)


class Needs(NamedTuple):
    memory: int
    """In bytes, apart from mapped files."""
    disk: int

    @classmethod
    def of(cls, nodes: int, edges: int, entry_points: int, threads: int) -> "Needs":
        pairs = entry_points**2
        block = min(rows_per_block(nodes), entry_points)
        blocks = min(2 * threads + 1, -(-entry_points // block))
        walking = 80 * edges + 4 * nodes * (blocks * block + min(threads, blocks) * LANES) + 8 * pairs
        return cls(max(walking, (48 + 8 * threads) * pairs), 8 * entry_points * nodes + 12 * pairs)

    def check(self, folder: Path) -> None:
        fewer = "raise min_patients to get fewer entry points"
        if self.disk > (free := shutil.disk_usage(folder).free):
            cause = f"The PSEVs need {_shown(self.disk)} of disk, and {_shown(free)} are free."
            raise StoreError(cause, f"Make room, as with `psev runs prune --keep 1`, or {fewer}.")
        if (available := available_memory()) is not None and self.memory > available:
            cause = f"The PSEVs need about {_shown(self.memory)} of memory, and {_shown(available)} are available."
            raise StoreError(cause, f"Lower --threads, use a larger machine, or {fewer}.")


def available_memory() -> int | None:
    """Known on Linux alone."""
    limits = []
    if _MEMINFO.exists():
        limits += [1024 * int(kib) for kib in re.findall(r"MemAvailable: *(\d+)", _MEMINFO.read_text())]
    if _CONTAINER_LIMIT.exists():
        limits += map(int, re.findall(r"\d+", _CONTAINER_LIMIT.read_text()))
    return min(limits, default=None)


def _shown(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.3g} MB"
