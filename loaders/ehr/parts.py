"""Where events go as they are read: straight to Parquet, in parts that each hold whole people."""

import math
from collections.abc import Sequence
from pathlib import Path

import duckdb

from psev.loaders.ehr.schema import EVENTS
from psev.loaders.tables import Reader, literal_glob

FOLDER = "events"
BYTES_PER_PART = 200_000_000  # about four million rows of CSV
MAX_PARTS = 1000
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dsv", ".psv")
_UNPACKED_TIMES = 8
# Extracts are read apart. Each has its own range of positions, so that a visit's events keep the extracts' order.
_RANGES = 512
_RANGE = 2**62 // _RANGES


def count_parts(extracts: Sequence[Path]) -> int:
    files = (file for path in extracts for file in (path, *path.rglob("*")) if file.is_file())
    size = sum(
        file.stat().st_size * (1 if file.suffix.lower() in _TEXT_SUFFIXES else _UNPACKED_TIMES)
        for file in files
        if ".psev" not in file.parts
    )
    return min(max(1, math.ceil(size / BYTES_PER_PART)), MAX_PARTS)


def files_of(folder: Path, extract: int) -> list[Path]:
    """Those that one extract has in a folder of parts."""
    return sorted(folder.glob(f"*/{extract}-*.parquet"))


def show_events(db: duckdb.DuckDBPyConnection, folder: Path, first_position: int = 0) -> None:
    """Make the view `events` of a folder of parts."""
    files = literal_glob(folder) + "/*/*.parquet"
    events = db.read_parquet(files, hive_partitioning=False)
    events.project(f"* REPLACE (position - {first_position} AS position)").create_view("events", replace=True)


class EventParts:
    """Of one extract. Also keeps the DuckDB view `events` of all that it has written."""

    def __init__(self, reader: Reader, extract: int, count: int) -> None:
        self.folder = reader.scratch / FOLDER
        self._db, self._extract, self._count = reader.db, extract, count
        self._first_position = extract % _RANGES * _RANGE
        self._batches = 0
        self._db.execute(f"{EVENTS}; CREATE VIEW events AS SELECT * FROM no_events")

    def write(self, query: str) -> None:
        """The query's columns are those of `EVENTS`, in its order."""
        columns = self._db.execute("SELECT column_name, column_type FROM (DESCRIBE no_events)").fetchall()
        names = ", ".join(f'"{name}"' for name, _ in columns)
        shifts = {"position": f" + {self._first_position}"}
        typed = ", ".join(f'"{name}"::{type}{shifts.get(name, "")} AS "{name}"' for name, type in columns)
        self._db.execute(
            f"""COPY (SELECT {typed}, hash(person) % {self._count} AS part FROM ({query}) AS event({names})) TO $1
            (FORMAT parquet, PARQUET_VERSION v2, COMPRESSION zstd, COMPRESSION_LEVEL 1, WRITE_BLOOM_FILTER false,
            PARTITION_BY part, FILENAME_PATTERN '{self._extract}-{self._batches}-{{i}}', OVERWRITE_OR_IGNORE)""",
            [str(self.folder)],
        )
        self._batches += 1
        if files_of(self.folder, self._extract):
            show_events(self._db, self.folder, self._first_position)
