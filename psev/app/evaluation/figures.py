"""What every experiment reports."""

from dataclasses import dataclass, field

from psev.app.queries.results import Documented


@dataclass
class Figure(Documented):
    condition: str
    """What was done to the data, such as `deleted` or `k = 10`."""
    measure: str
    method: str
    value: float
    is_control: bool = False
    """Whether the method is a baseline or a control."""
    low: float | None = None
    high: float | None = None
    """With `low`, a 95% bootstrap interval."""
    p: float | None = None
    n: int | None = None
    """How many diseases, pairs or other units it rests on."""


@dataclass
class Experiment(Documented):
    id: str
    title: str
    description: str
    """What was measured and how to read it."""
    figures: list[Figure]
    notes: list[str] = field(default_factory=list)


@dataclass
class Skipped(Documented):
    """An experiment that the data do not allow."""

    id: str
    reason: str
