"""What reading one [[ehr]] entry tells, besides its events."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from psev.loaders.ehr.spelling import Zeros


class Tally(NamedTuple):
    code: str
    outcome: str
    events: int


@dataclass(frozen=True)
class Extract:
    """What one [[ehr]] entry added to the events."""

    path: Path
    tallies: list[Tally]
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """What the extract calls each code, the commonest name first."""
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Other codes that the extract gives for the same thing, such as a drug name's NDC. The commonest is first."""
    vocabulary: Path | None = None
    """The folder of an OMOP extract's own vocabulary tables."""
    zeros: Zeros | None = None
    """How its ICD-9 codes were written, unless the settings vouch for them."""
    people_with_name: dict[str, int] = field(default_factory=dict)
    """At least how many people's rows give each of the names, which can be free text."""
    notes: list[str] = field(default_factory=list)

    @property
    def events(self) -> int:
        return sum(tally.events for tally in self.tallies)
