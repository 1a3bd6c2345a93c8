"""EHR extracts to one table of events. A new format is one module here and a line in `READERS`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from psev.core.errors import InputError
from psev.core.settings import EhrSettings
from psev.loaders.ehr import fhir, flat, meds, mimic, nhanes, omop
from psev.loaders.ehr.events import Intake, prepare
from psev.loaders.ehr.folders import Folder
from psev.loaders.ehr.parts import EventParts
from psev.loaders.ehr.ranges import RANGES_FILE
from psev.loaders.ehr.spelling import Zeros
from psev.loaders.tables import LeftOut, Reader

__all__ = ["RANGES_FILE", "READERS", "Extract", "Tally", "read_events"]


class Format(NamedTuple):
    read: Callable[[Intake], None]
    recognises: Callable[[Folder], bool] | None = None


READERS = {
    "long": Format(flat.read_long),
    "wide": Format(flat.read_wide),
    "omop": Format(omop.read, omop.recognises),
    "mimic": Format(mimic.read, mimic.recognises),
    "fhir": Format(fhir.read, fhir.recognises),
    "meds": Format(meds.read, meds.recognises),
    "nhanes": Format(nhanes.read, nhanes.recognises),
}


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

    @property
    def events(self) -> int:
        return sum(tally.events for tally in self.tallies)


def read_events(
    reader: Reader, entries: Sequence[EhrSettings], sources: Path | None = None, vocabulary: Path | None = None
) -> list[Extract]:
    """Write the events into the reader's scratch folder. Its DuckDB view `events` shows them.

    `sources` may hold typical lab ranges. `vocabulary` serves OMOP extracts that have none of their own.
    """
    prepare(reader, sources)
    parts = EventParts(reader, [entry.path for entry in entries])
    earlier: Counter[tuple[str, str]] = Counter()
    extracts: list[Extract] = []
    for entry in entries:
        intake, noted = Intake(reader, parts, entry, vocabulary), len(reader.left_out)
        READERS[entry.format].read(intake)
        reader.left_out[noted:] = _of_whole_extract(entry.path, reader.left_out[noted:])
        counts = reader.db.execute("SELECT (code, outcome), count(*) FROM events GROUP BY code, outcome").fetchall()
        tallies = sorted(
            Tally(code, outcome, rows) for (code, outcome), rows in (Counter(dict(counts)) - earlier).items()
        )
        earlier = Counter(dict(counts))
        if not tallies:
            reasons = "".join(f" It has {each.what}." for each in reader.left_out[noted:])
            remedy = "Check `format`, `path` and `columns` under [[ehr]] in psev.toml."
            raise InputError.at(entry.path, f"no row has both a person and a usable code.{reasons}", remedy)
        spelling = intake.spelling
        zeros = spelling.zeros if entry.check_zeros else None
        told = spelling.names(), spelling.aliases(), intake.vocabulary, zeros, spelling.people_with_name
        extracts.append(Extract(entry.path, tallies, *told))
    return extracts


def _of_whole_extract(path: Path, left_out: list[LeftOut]) -> list[LeftOut]:
    """One entry per cause, under the extract's own path, however many files it has."""
    by_cause = defaultdict(list)
    for each in left_out:
        by_cause[each.what].append(each)
    return [
        LeftOut(path, what, sum(part.count for part in parts))
        if len(parts) > 1
        else LeftOut(path, what if first.path == path else f"{what} ({first.path.name})", first.count, first.first_row)
        for what, parts in by_cause.items()
        for first in parts[:1]
    ]
