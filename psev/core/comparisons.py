"""What a comparison takes beside its cohorts: a variable, what to adjust for, and a gene set."""

import re
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Discriminator, Field, Tag, TypeAdapter, model_validator

from psev.core.cohorts import Measure, within_limits
from psev.core.limits import MAX_CODES
from psev.core.sections import Section

Adjustment = Literal["record_size", "age", "sex"]
ADJUSTMENTS: tuple[Adjustment, ...] = get_args(Adjustment)


class GeneSet(Section):
    genes: Annotated[list[str], Field(min_length=1, max_length=MAX_CODES)] | None = None
    """Symbols or ids."""
    trait: Annotated[str, Field(max_length=500)] | None = None
    """Or a trait of the GWAS Catalog, by name or EFO id."""
    direction: Literal["increase", "decrease"] | None = None
    top: Annotated[int, Field(ge=1)] | None = None
    """How many top genes to look among. Default: as many as the set has."""

    @model_validator(mode="before")
    @classmethod
    def _take_bare_list(cls, given: Any) -> Any:
        return {"genes": given} if isinstance(given, list) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.genes is None) == (self.trait is None) or (self.direction and self.genes):
            raise ValueError("give `genes`, or a `trait` with or without a `direction`")
        return self


def _variable(given: Any) -> Any:
    name = given.get("attribute") if isinstance(given, dict) and len(given) == 1 else given
    if isinstance(name, str) and name.lower() in ("age", "record_size"):
        return name.lower()
    if name == "sex":
        raise ValueError("a variable is a measurement, age or record_size. Compare the sexes as two cohorts")
    return {"value": given} if isinstance(given, str) else given


def _adjustments(given: Any) -> Any:
    return [name for name in re.findall(r"\w+", given.lower()) if name != "none"] if isinstance(given, str) else given


Adjust = Annotated[tuple[Adjustment, ...], BeforeValidator(_adjustments)]
Variable = Annotated[
    Annotated[Literal["age", "record_size"], Tag("(attribute)")] | Annotated[Measure, Tag("(value)")],
    Discriminator(lambda given: "(attribute)" if isinstance(given, str) else "(value)"),
    BeforeValidator(within_limits),
    BeforeValidator(_variable),
]
VARIABLE: TypeAdapter[Literal["age", "record_size"] | Measure] = TypeAdapter(Variable)
ADJUST: TypeAdapter[tuple[Adjustment, ...]] = TypeAdapter(Adjust)
GENE_SET = TypeAdapter(GeneSet)
