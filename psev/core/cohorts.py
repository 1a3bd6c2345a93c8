"""The cohort language. A cohort is data, never SQL."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BeforeValidator,
    Discriminator,
    Field,
    StrictInt,
    Tag,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from psev.core.errors import QueryError
from psev.core.identifiers import did_you_mean
from psev.core.limits import MAX_CODES, MAX_COHORT_DEPTH, MAX_CRITERIA, MAX_PEOPLE
from psev.core.sections import LocalPath, LowerCase, OneOrMore, Section, problems_of

Parsed = TypeVar("Parsed")
Days = Annotated[StrictInt, Field(ge=-100_000, le=100_000)]
Names = Annotated[list[str], OneOrMore, Field(min_length=1, max_length=MAX_CODES)]


def _as_id(given: Any) -> Any:
    """A larger float may have lost digits."""
    is_whole = hasattr(given, "__index__") or (isinstance(given, float) and given.is_integer() and abs(given) < 2**53)
    return str(int(given)) if is_whole else given


def _as_day(given: Any) -> Any:
    """Pydantic would take 2018 for seconds since 1970."""
    if isinstance(given, datetime):
        return given.date()
    if isinstance(given, date):
        return given
    if not (parts := re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)([T ].*)?", str(given))):
        raise ValueError("write the date as 2018-01-20")
    return date(*map(int, parts.groups()[:3]))


PersonId = Annotated[str, BeforeValidator(_as_id)]
Day = Annotated[date, BeforeValidator(_as_day)]
_SEX_LETTERS = {"f": "female", "m": "male"}
Sex = Annotated[
    Literal["unknown", "female", "male", "other"],
    BeforeValidator(lambda sex: _SEX_LETTERS.get(str(sex), sex)),
    LowerCase,
]
Definition = str | Mapping[str, Any] | Section
"""What a Python caller gives."""
_KEYS = ("all", "any", "not", "has", "value", "attribute", "people", "table")
_OTHER_WORDS = {"and": "all", "or": "any", "code": "has", "codes": "has", "lab": "value"}


def _key_of(given: Any) -> str | None:
    if isinstance(given, Section):
        return f"({type(given).__name__.lower().removesuffix('of')})"
    return next((f"({key})" for key in _KEYS if isinstance(given, dict) and key in given), None)


def _spelt_out(given: Any) -> Any:
    """A text stands for `has`, and a list under `not` for any of its parts."""
    if isinstance(given, str):
        return {"has": given}
    keys = [key for key in _KEYS if isinstance(given, dict) and key in given]
    if len(keys) > 1:
        raise ValueError(f"`{keys[0]}` and `{keys[1]}` are two criteria. Join them with `all` or `any`")
    if _key_of(given) is None:
        first = str(next(iter(given)))[:100] if isinstance(given, dict) and given else ""
        hint = did_you_mean(_OTHER_WORDS.get(first.lower(), first), _KEYS) if first else ""
        raise ValueError(f"{hint}A cohort is an object with one of the keys {', '.join(_KEYS)}")
    if keys == ["not"] and isinstance(given["not"], list):
        return given | {"not": {"any": given["not"]}}
    return given


def _is_date(given: Any) -> bool:
    """Also one in a spelling that is then refused as a date, not as an unknown code."""
    spellings = r"\d{4}-\d\d?-\d\d?([T ].*)?|\d+([/.])\d+\2\d+"
    return isinstance(given, date) or (isinstance(given, str) and bool(re.fullmatch(spellings, given)))


Index = Annotated[
    Annotated[Day, Tag("(date)")] | Annotated["Criterion", Tag("(cohort)")],
    Discriminator(lambda given: "(date)" if _is_date(given) else "(cohort)"),
]


class Window(Section):
    index: Index
    """One date for everybody, or a cohort, for each person's first date in it."""
    start: Days | None = None
    """The first day that counts, from the index date: -365 is a year before."""
    end: Days | None = None
    """The last day that counts."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.start is None and self.end is None:
            raise ValueError("give `start`, `end` or both, in days from the index date")
        _check_order(self, "start", "end")
        return self


class Dated(Section):
    since: Day | None = None
    until: Day | None = None
    window: Window | None = None

    @model_validator(mode="after")
    def _check_dates(self) -> Self:
        _check_order(self, "since", "until")
        return self


class Has(Dated):
    has: Names
    """A code, a prefix that ends in `*`, `OMOP:<concept id>` or a node; or a list, for any of them."""
    descendants: bool = False
    min_dates: Annotated[StrictInt, Field(ge=1)] = 1
    """On how many different days."""


class Measure(Dated):
    value: Names
    """A measurement's code or name."""
    unit: str | None = None
    pick: Annotated[Literal["latest", "first", "mean", "min", "max", "any"], LowerCase] = "latest"
    """Which of a person's results counts."""


class Bounds(Section):
    min: float | None = None
    max: float | None = None
    """Both bounds belong to the range."""

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        _check_order(self, "min", "max")
        return self


class Value(Bounds, Measure):
    outcome: Annotated[Literal["high", "low", "abnormal", "normal"] | None, LowerCase] = Field(None, alias="is")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.outcome and self.pick in ("mean", "min", "max"):
            raise ValueError("`is` is about one result, so `pick` must be latest, first or any")
        return self


class Attribute(Bounds):
    attribute: Annotated[Literal["age", "sex", "record_size"], LowerCase]
    sex: Sex | None = Field(None, alias="is")

    @model_validator(mode="after")
    def _check(self) -> Self:
        has_bounds = self.min is not None or self.max is not None
        if (self.attribute == "sex") != (self.sex is not None) or has_bounds == (self.sex is not None):
            raise ValueError("give `is` for sex, and `min`, `max` or both for age and record_size")
        return self


class People(Section):
    # Never dumped or printed: settings go into a run's manifest, which may be shared.
    people: list[PersonId] = Field(max_length=MAX_PEOPLE, exclude=True, repr=False, fail_fast=True)
    dates: list[Day] | None = Field(None, exclude=True, repr=False)
    """Each person's index date."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.dates is not None and len(self.dates) != len(self.people):
            raise ValueError("give one date for each person")
        return self


class Table(Section):
    table: LocalPath
    """An OHDSI cohort table, or any table of people. Not over REST."""
    id: StrictInt | None = None
    """The `cohort_definition_id`, if the table holds several."""


class All(Section):
    parts: list["Criterion"] = Field(alias="all", min_length=1)


class AnyOf(Section):
    parts: list["Criterion"] = Field(alias="any", min_length=1)


class Not(Section):
    part: "Criterion" = Field(alias="not")


Criterion = Annotated[
    Annotated[All, Tag("(all)")]
    | Annotated[AnyOf, Tag("(any)")]
    | Annotated[Not, Tag("(not)")]
    | Annotated[Has, Tag("(has)")]
    | Annotated[Value, Tag("(value)")]
    | Annotated[Attribute, Tag("(attribute)")]
    | Annotated[People, Tag("(people)")]
    | Annotated[Table, Tag("(table)")],
    Discriminator(_key_of),
    BeforeValidator(_spelt_out),
]


def within_limits(given: Any) -> Any:
    """Level by level, before anything recurses into it."""
    level, criteria, codes = [given], 0, 0
    for _ in range(MAX_COHORT_DEPTH):
        criteria += len(level)
        level = [each for each in level if isinstance(each, dict)]
        codes += sum(
            len(named) for each in level for key in ("has", "value") if isinstance(named := each.get(key), list)
        )
        level = [part for each in level for part in _parts_of(each)]
        if criteria + len(level) > MAX_CRITERIA or codes > MAX_CODES:
            raise ValueError(f"a cohort takes {MAX_CRITERIA} criteria and {MAX_CODES:,} codes; `has` takes a list")
        if not level:
            return given
    raise ValueError(f"the cohort is nested more than {MAX_COHORT_DEPTH} deep")


def _parts_of(given: dict[str, Any]) -> list[Any]:
    parts = [part for key in ("all", "any", "not") if isinstance(given.get(key), list | tuple) for part in given[key]]
    window = given.get("window")
    inner = (given.get("not"), window.get("index") if isinstance(window, dict) else None)
    return parts + [part for part in inner if isinstance(part, dict | str)]


def _check_order(section: Section, first: str, last: str) -> None:
    low, high = getattr(section, first), getattr(section, last)
    if low is not None and high is not None and low > high:
        raise ValueError(f"`{first}` is past `{last}`")


Cohort = Annotated[Criterion, BeforeValidator(within_limits)]
for _model in (Window, Has, Measure, Value, All, AnyOf, Not):
    _model.model_rebuild()
COHORT: TypeAdapter[Criterion] = TypeAdapter(Cohort)
INDEX: TypeAdapter[date | Criterion] = TypeAdapter(Annotated[Index, BeforeValidator(within_limits)])


def parsed(kind: TypeAdapter[Parsed], given: object, name: str = "cohort") -> Parsed:
    """For a local caller, whose tables are relative to the current folder."""
    try:
        return kind.validate_python(given, context={"folder": Path.cwd()})
    except ValidationError as error:
        raise QueryError(f"The {name} cannot be read: {problems_of(error.errors())}.", "See docs/cohorts.md.") from None
