"""Every error that a user can mend. Each names its cause and its remedy."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


class PsevError(Exception):
    """The root of psev's errors. Messages never hold a person's identifier or record."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


class InputError(PsevError):
    """A file or a setting cannot be used."""

    @classmethod
    def at(cls, path: Path, cause: str, remedy: str, *, row: int | None = None) -> "InputError":
        """`row` is the line that an editor or a spreadsheet shows."""
        place = str(path) if row is None else f"{path}, row {row}"
        return cls(f"{place}: {cause}", remedy)


@contextmanager
def with_remedy(remedy: str) -> Iterator[None]:
    """For a shared reader whose own remedies name settings that do not apply to this file."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, remedy) from None


class StoreError(PsevError):
    """Something that psev stored is damaged, out of reach or of a newer format."""


class NotBuiltError(PsevError):
    """An earlier step has not been run."""


class TooLittleDataError(PsevError):
    """The inputs do not allow a model or an experiment. The others go on without it."""


class BusyError(PsevError):
    """Another process is changing the workspace."""


class ConvergenceError(PsevError):
    """A solver did not reach its tolerance."""


@dataclass(frozen=True)
class Match:
    """A node that the user may have meant."""

    id: str
    name: str
    type: str


class QueryError(PsevError):
    """A query cannot be answered as asked."""

    def __init__(self, cause: str, remedy: str, matches: Sequence[Match] = ()) -> None:
        super().__init__(cause, remedy)
        self.matches = list(matches)

    def __str__(self) -> str:
        closest = "; ".join(f"{match.name} ({match.type}, {match.id})" for match in self.matches)
        return super().__str__() + (f" Closest matches: {closest}." if closest else "")


class NotFoundError(QueryError):
    """A query names something that the run does not hold."""


class AmbiguousError(QueryError):
    """A query names several nodes."""
