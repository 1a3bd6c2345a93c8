"""The tables [recompute] and [cluster]."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from psev.core.sections import Section


def _scheduler_address(address: str) -> str:
    if not re.fullmatch(r"(tcp|tls)://[^@/\s]+:\d+", address):
        raise ValueError("write it as tcp://scheduler:8786 or tls://scheduler:8786")
    return address


class RecomputeSettings(Section):
    keep: Annotated[int, Field(ge=1, strict=True)] = 5
    """How many of the newest runs pruning leaves."""
    max_drop: Annotated[float, Field(ge=0, le=1)] = 0.25
    """The share of the current run's patients, rows or coverage that a new run may lose."""


class ClusterSettings(Section):
    address: Annotated[str, AfterValidator(_scheduler_address)]
    wait: Annotated[float, Field(gt=0)] = 60
    """Seconds to wait for the scheduler, or for a worker while there is none."""
