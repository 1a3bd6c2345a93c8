"""The table [markers], and what defines a study."""

from typing import Annotated, Any, Self

from pydantic import Field, StrictBool, StrictInt, TypeAdapter, model_validator

from psev.core.cohorts import Cohort
from psev.core.limits import MAX_CODES
from psev.core.sections import LocalPath, OneOrMore, Section


class Design(Section):
    cases: Cohort = Field(examples=["hypertension"])
    controls: Cohort = Field(examples=[{"not": {"has": ["hypertension", "coronary artery disease"]}}])
    """They must be named: the paper's were healthy people, not everybody else."""
    before_diagnosis: StrictBool = True
    """Whether a case's results count only before the day, and the visit, of the first record that defines them."""
    exclude: Annotated[list[str], OneOrMore, Field(max_length=MAX_CODES)] = []
    """Codes or names of measurements to leave out."""
    min_measured: Annotated[StrictInt, Field(ge=10, le=10_000)] = 30
    """How many cases, and how many controls, must have a measurement."""
    shuffles: Annotated[StrictInt, Field(ge=39, le=999)] = 99
    seed: Annotated[StrictInt, Field(ge=0, lt=2**32)] = 0

    @model_validator(mode="before")
    @classmethod
    def _require_controls(cls, given: Any) -> Any:
        if isinstance(given, dict) and "cases" in given and given.get("controls") is None:
            raise ValueError("name the `controls`: people without the disease, and best without any other")
        return given


class Study(Design):
    name: Annotated[str, Field(pattern=r"^\w([\w .,()'+-]*[\w)])?$", max_length=100)]


class MarkerSettings(Section):
    studies: Annotated[list[Study], OneOrMore] = []
    ranges: LocalPath | None = None
    omim: LocalPath | None = None

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if len({study.name.casefold() for study in self.studies}) < len(self.studies):
            raise ValueError("two studies have the same name")
        return self


DESIGN = TypeAdapter(Design)
