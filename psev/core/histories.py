"""One patient's events, as a caller gives them for a signature."""

from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, TypeAdapter, model_validator

from psev.core.cohorts import Day, Sex
from psev.core.limits import MAX_EVENTS, MAX_GAP
from psev.core.sections import Section

Text = Annotated[str, Field(max_length=500)]


class Event(Section):
    code: Text
    system: Text | None = None
    """Where the code is no CURIE."""
    time: Annotated[datetime, Field(ge=datetime(1800, 1, 1), le=datetime(9000, 1, 1))] | None = None
    value: float | Text | None = None
    unit: Text | None = None
    low: float | None = None
    high: float | None = None
    flag: Text | None = None


def _event(given: Any) -> Any:
    """A text is a code. The empty cells of a data frame's row are left out."""
    if isinstance(given, dict):
        return {key: cell for key, cell in given.items() if str(cell) not in ("", "nan", "NaT", "<NA>")}
    return {"code": given} if isinstance(given, str) else given


class History(Section):
    events: list[Annotated[Event, BeforeValidator(_event)]] = Field(min_length=1, max_length=MAX_EVENTS, fail_fast=True)
    age: float | None = None
    sex: Sex | None = None
    """With `age`, it chooses a typical range for a result that has none."""
    index: Day | None = None
    """Only events before this day, less `gap` days, count."""
    gap: Annotated[int, Field(ge=0, le=MAX_GAP)] = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.gap and not self.index:
            raise ValueError("a gap needs an `index` date")
        return self


HISTORY = TypeAdapter(History)
