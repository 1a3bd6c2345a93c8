"""Which nodes each EHR code stands for."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from psev.core.codes import local_tests_of, nearest_listed, system_of

# A measurement's outcome. Only the first three are abnormal, and only those reach an entry point.
HIGH, LOW, ABNORMAL, NORMAL, UNJUDGED = "high", "low", "abnormal", "normal", "unjudged"
FLAGS = {
    HIGH: ("h", "hh", "hu", "hi", "high", "critical high", ">", "above"),
    LOW: ("l", "ll", "lu", "lo", "low", "critical low", "<", "below"),
    ABNORMAL: ("a", "aa", "abn", "abnormal", "critical", "pos", "positive", "*", "y", "yes", "true", "1"),
    NORMAL: ("n", "normal", "neg", "negative", "no", "false", "0"),
}
ADULT_AGE = 18  # Typical ranges hold from here on.

# The route of a link that comes from one of our own tables and from no published source.
MODEL_WRITTEN = "model-written"


class Link(NamedTuple):
    node: str
    route: str
    """What made the link, such as `disease-ontology` or `sssom:local.sssom.tsv`."""
    outcome: str = ""
    """`high` or `low` if the link holds only for such results of a measurement."""


OWN_ROUTE = "sssom:"  # and the file's name


class OwnRow(NamedTuple):
    """A row of the user's mapping files that has an effect, kept so that an export can take their place."""

    code: str
    outcome: str
    object: str
    """A node, a standard code, or neither if the code maps to nothing."""
    is_denial: bool
    standard: str | None
    """The standard code, if the row makes `code` another name for it."""


def as_exported(links: Iterable[Link]) -> str:
    """What an exported SSSOM file notes beside a code, to tell later whether anybody changed its rows."""
    return "exported=" + " ".join(sorted({f"{link.node}#{link.outcome}".rstrip("#") for link in links}))


@dataclass(frozen=True)
class CodeBook:
    """A listed code has exactly its links, which may be none.

    An ICD code that is not listed has those of its nearest listed parent.
    """

    links: dict[str, tuple[Link, ...]] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    own_rows: tuple[OwnRow, ...] = ()

    def links_of(self, code: str) -> tuple[Link, ...]:
        listed = nearest_listed(code, self.links)
        return self.links[listed] if listed else ()

    def links_for(self, code: str, outcome: str = "") -> list[Link]:
        """Those that hold for one event. `outcome` is empty unless the event is a measurement."""
        if outcome in (NORMAL, UNJUDGED):
            return []
        return [link for link in self.links_of(code) if link.outcome in ("", outcome)]

    def nodes_of(self, code: str, outcome: str = "") -> list[str]:
        return [link.node for link in self.links_for(code, outcome)]

    def __or__(self, other: "CodeBook") -> "CodeBook":
        """Both books. Where they list the same code, the other's entry holds."""
        return CodeBook(
            self.links | other.links, self.descriptions | other.descriptions, self.own_rows + other.own_rows
        )

    def codes_called(self, description: str) -> list[str]:
        wanted = {description.casefold() + ending for ending in ("", ", unspecified")}
        return [code for code, text in self.descriptions.items() if text.casefold() in wanted]

    def listed_from(self, start: str, most: int) -> list[str]:
        """The first codes that start so."""
        first = bisect_left(self._codes, start)
        return [code for code in self._codes[first : first + most] if code.startswith(start)]

    def standing_for(self, first: str, last: str) -> list[str]:
        """The codes that the user's files give a standard code from `first` to `last`."""
        pairs = self._by_standard
        return [code for _, code in pairs[bisect_left(pairs, (first,)) : bisect_left(pairs, (f"{last}\0",))]]

    @cached_property
    def _by_standard(self) -> list[tuple[str, str]]:
        return sorted({(row.standard, row.code) for row in self.own_rows if row.standard})

    @cached_property
    def local_tests(self) -> dict[str, str]:
        """The LOINC test that each local code is judged as."""
        return local_tests_of((row.code, row.object) for row in self.own_rows if not row.is_denial)

    @cached_property
    def _codes(self) -> list[str]:
        return sorted({*self.links, *self.descriptions})

    @cached_property
    def systems(self) -> list[str]:
        return sorted(set(map(system_of, self.links)))


class CodeBooks(NamedTuple):
    public: CodeBook
    """Made from vocabularies and mapping files alone, so it tells nothing about any patient."""
    private: CodeBook
    """What only the extract could tell, such as its drug names. Its entries for rare codes are never shown."""
