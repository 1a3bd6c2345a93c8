"""What the results of all queries share. As JSON, a result is the REST reply."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar, get_args, get_type_hints

import orjson

from psev.app.queries.text import as_text
from psev.core.errors import QueryError
from psev.core.limits import MAX_LIMIT

if TYPE_CHECKING:
    import pandas as pd


class Documented:
    """Lets the text under each field describe it in the OpenAPI schema."""

    __pydantic_config__: ClassVar = {"use_attribute_docstrings": True}


@dataclass
class NodeLabel(Documented):
    id: str
    """A CURIE, such as DOID:2377."""
    name: str
    type: str


@dataclass
class Result(Documented):
    run: str
    """The run that this came from."""
    notice: str | None
    """What the workspace wants every reader of its results to know."""

    def rows(self) -> list[dict[str, Any]]:
        """The result as a flat table."""
        return [flat(item) for item in getattr(self, "items", [])]

    def tables(self) -> list[list[dict[str, Any]]]:
        """What a terminal shows."""
        return [self.rows()]

    def sections(self) -> Iterable["Result"]:
        """What a terminal shows one after the other, each with its own remarks and tables."""
        return [self]

    def remarks(self) -> list[str]:
        """What a reader of those tables needs to be told beside them."""
        return []

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        if rows := self.rows():
            return pd.DataFrame(rows)
        # An empty page keeps its columns.
        item_type = get_args(get_type_hints(type(self)).get("items"))
        return pd.DataFrame(columns=[field.name for each in item_type for field in fields(each)])

    def plot(self, figure: str | None = None) -> Any:
        """A Plotly figure, the same as the explorer's. If the result has several, `figure` names one."""
        from psev.app.figures import figure_named

        return figure_named(self, figure).to_plotly()

    def __str__(self) -> str:
        return as_text(self, "see `limit` and `offset`")

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        from psev.app.report.notebook import as_html

        return as_html(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Beside that, a notebook would save the whole `repr` unseen, which can be a patient's vector."""
        return {"text/plain": repr(self.to_pandas())}

    def to_json(self) -> bytes:
        return orjson.dumps(self, option=orjson.OPT_SERIALIZE_NUMPY)

    def to_csv(self) -> str:
        """With the notice in a last column, so that it stays with the rows."""
        return to_delimited([row | {"notice": self.notice} if self.notice else row for row in self.rows()], ",")


@dataclass
class Page(Result):
    total: int
    """How many items there are on all pages."""


def flat(item: Any, *, without: Sequence[str] = ()) -> dict[str, Any]:
    row = {name: value for name, value in asdict(item).items() if name not in without}
    return {name: "; ".join(value) if isinstance(value, list) else value for name, value in row.items()}


def to_delimited(rows: list[dict[str, Any]], separator: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([list(rows[0])] if rows else [])
    writer.writerows(map(_inert, row.values()) for row in rows)
    return text.getvalue()


def page(limit: int, offset: int) -> slice:
    check_range("limit", limit, MAX_LIMIT)
    check_range("offset", offset, 2**31)
    return slice(offset, offset + limit)


def check_range(name: str, value: int, most: int) -> None:
    if not (isinstance(value, int | Integral) and 0 <= value <= most):
        raise QueryError(f"{name} is {value}.", f"Give a number from 0 to {most:,}.")


def check_choice(name: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise QueryError(f"There is no {name} '{value}'.", f"Choose from: {', '.join(map(str, choices))}.")


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
