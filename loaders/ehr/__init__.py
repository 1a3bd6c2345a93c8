"""EHR extracts to one table of events. A new format is one module here and a line in `READERS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from psev.core.settings import EhrSettings
from psev.loaders.ehr.events import create_events
from psev.loaders.ehr.flat import read_long, read_wide
from psev.loaders.tables import Reader

READERS: dict[str, Callable[[Reader, EhrSettings], None]] = {"long": read_long, "wide": read_wide}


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
    """Other codes that the extract gives for the same thing, such as a drug name's NDC."""
    vocabulary: Path | None = None
    """The folder of an OMOP extract's own vocabulary tables."""

    @property
    def events(self) -> int:
        return sum(tally.events for tally in self.tallies)


def read_events(reader: Reader, entries: Sequence[EhrSettings]) -> list[Extract]:
    """Fill the reader's DuckDB table `events`."""
    create_events(reader)
    extracts: list[Extract] = []
    for entry in entries:
        READERS[entry.format](reader, entry)
        earlier = sum(extract.events for extract in extracts)
        tallies = reader.db.execute(
            "SELECT code, outcome, count(*) FROM events WHERE rowid >= $1 GROUP BY ALL ORDER BY ALL", [earlier]
        ).fetchall()
        extracts.append(Extract(entry.path, [Tally(*tally) for tally in tallies]))
    return extracts
