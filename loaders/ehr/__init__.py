"""EHR extracts to one table of events. A new format is one module here and a line in `FORMATS`."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from psev.core.errors import InputError
from psev.core.settings import EhrSettings
from psev.loaders.ehr import fhir, flat, meds, mimic, nhanes, omop
from psev.loaders.ehr.events import Intake
from psev.loaders.ehr.extract import Extract, Tally
from psev.loaders.ehr.folders import Folder
from psev.loaders.ehr.parts import FOLDER, EventParts, count_parts, files_of, show_events
from psev.loaders.ehr.ranges import RANGES_FILE, create_ranges
from psev.loaders.formats import format_named
from psev.loaders.tables import LeftOut, Reader, connect

__all__ = ["FORMATS", "RANGES_FILE", "Extract", "Format", "Order", "Reading", "Tally", "check_entries", "read_events"]


class Format(NamedTuple):
    read: Callable[[Intake], None]
    recognises: Callable[[Folder], bool] | None = None
    """For `psev init`, which takes anything that no format recognises for plain tables."""
    doubts: Callable[[Folder], Iterable[str]] = lambda folder: ()
    """What `psev init` should tell about an extract that it recognised."""
    check: Callable[[EhrSettings], None] = flat.refuse_table_keys
    """Refuses settings that do not suit the format, before anything is read."""


FORMATS = {
    "long": Format(flat.read_long, check=lambda settings: None),
    "wide": Format(flat.read_wide, check=flat.check_pattern),
    "omop": Format(omop.read, omop.recognises, omop.doubts),
    "mimic": Format(mimic.read, mimic.recognises),
    "fhir": Format(fhir.read, fhir.recognises),
    "meds": Format(meds.read, meds.recognises),
    "nhanes": Format(nhanes.read, nhanes.recognises),
}


class Order(NamedTuple):
    """All that it takes to read one [[ehr]] entry, on any machine."""

    entry: EhrSettings
    number: int
    parts: int
    sources: Path | None
    """May hold typical lab ranges."""
    vocabulary: Path | None
    """Serves an OMOP extract that has none of its own."""
    local_tests: Mapping[str, str]
    """The LOINC test that each local code is judged as."""


class Reading(NamedTuple):
    extract: Extract
    paths: list[Path]
    left_out: list[LeftOut]
    folder: Path
    """Of the parts that hold its events."""


def check_entries(entries: Sequence[EhrSettings]) -> None:
    for entry in entries:
        format_named(entry.format, FORMATS, "[[ehr]]").check(entry)


def read_extract(order: Order, scratch: Path) -> Reading:
    """Into a new folder in `scratch`, so that an attempt that died is in nobody's way."""
    entry, folder = order.entry, Path(tempfile.mkdtemp(dir=scratch))
    with connect(folder, str(folder / "load.duckdb")) as db:
        reader = Reader(db, folder)
        create_ranges(reader, order.sources if entry.typical_ranges else None, order.local_tests)
        parts = EventParts(reader, order.number, order.parts)
        intake = Intake(reader, parts, entry, order.vocabulary, order.local_tests)
        FORMATS[entry.format].read(intake)
        counts = db.execute("SELECT code, outcome, count(*) FROM events GROUP BY code, outcome").fetchall()
    for copy in filter(Path.is_file, folder.iterdir()):
        copy.unlink()
    left_out = _of_whole_extract(entry.path, reader.left_out)
    if not counts:
        reasons = "".join(f" It has {each.what}." for each in left_out)
        remedy = "Check `format`, `path` and `columns` under [[ehr]] in psev.toml."
        raise InputError.at(entry.path, f"no row has both a person and a usable code.{reasons}", remedy)
    spelling = intake.spelling
    zeros = spelling.zeros if entry.check_zeros else None
    told = spelling.names(), spelling.aliases(), intake.vocabulary, zeros, spelling.people_with_name, intake.notes
    return Reading(Extract(entry.path, sorted(map(Tally._make, counts)), *told), reader.paths, left_out, parts.folder)


def read_events(
    reader: Reader,
    entries: Sequence[EhrSettings],
    sources: Path | None = None,
    vocabulary: Path | None = None,
    read_all: Callable[[Callable[[Order], Reading], list[Order]], Iterable[Reading]] = map,
    local_tests: Mapping[str, str] | None = None,
) -> list[Extract]:
    """Gather the events in the reader's scratch folder. Its DuckDB view `events` shows them."""
    parts, folder = count_parts([entry.path for entry in entries]), reader.scratch / FOLDER
    orders = [
        Order(entry, number, parts, sources, vocabulary, local_tests or {}) for number, entry in enumerate(entries)
    ]
    extracts = []
    for number, reading in enumerate(read_all(partial(read_extract, scratch=reader.scratch), orders)):
        for file in files_of(reading.folder, number):
            os.renames(file, folder / file.parent.name / file.name)
        extracts.append(reading.extract)
        reader.paths += reading.paths
        reader.left_out += reading.left_out
    show_events(reader.db, folder)
    return extracts


def _of_whole_extract(path: Path, left_out: list[LeftOut]) -> list[LeftOut]:
    """One entry per cause, under the extract's own path, however many files it has."""
    by_cause = defaultdict(list)
    for each in left_out:
        by_cause[each.what].append(each)
    joined = []
    for what, (first, *others) in by_cause.items():
        if others:
            joined.append(LeftOut(path, what, first.count + sum(other.count for other in others)))
        else:
            where = "" if first.path == path else f" ({first.path.name})"
            joined.append(LeftOut(path, what + where, first.count, first.first_row))
    return joined
