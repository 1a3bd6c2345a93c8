"""Where events go as they are read: straight to Parquet, in parts that each hold whole people."""

import math
from collections.abc import Sequence
from pathlib import Path

from psev.loaders.ehr.schema import EVENTS
from psev.loaders.tables import Reader, literal_glob

FOLDER = "events"
BYTES_PER_PART = 200_000_000  # about four million rows of CSV
MAX_PARTS = 1000
_UNPACKED_TIMES = 8


class EventParts:
    """Also keeps the DuckDB view `events` of all that has been written."""

    def __init__(self, reader: Reader, extracts: Sequence[Path]) -> None:
        self._db = reader.db
        self._folder = reader.scratch / FOLDER
        files = (file for path in extracts for file in (path, *path.rglob("*")) if file.is_file())
        size = sum(file.stat().st_size * (1 if file.suffix in (".csv", ".tsv") else _UNPACKED_TIMES) for file in files)
        self._count = min(max(1, math.ceil(size / BYTES_PER_PART)), MAX_PARTS)
        self._batches = 0
        self._db.execute(f"{EVENTS}; CREATE VIEW events AS SELECT * FROM no_events")

    def write(self, query: str) -> None:
        """The query's columns are those of `EVENTS`, in its order."""
        columns = self._db.execute("SELECT column_name, column_type FROM (DESCRIBE no_events)").fetchall()
        names = ", ".join(f'"{name}"' for name, _ in columns)
        typed = ", ".join(f'"{name}"::{type} AS "{name}"' for name, type in columns)
        self._db.execute(
            f"""COPY (SELECT {typed}, hash(person) % {self._count} AS part FROM ({query}) AS event({names})) TO $1
            (FORMAT parquet, PARQUET_VERSION v2, COMPRESSION zstd, COMPRESSION_LEVEL 1, WRITE_BLOOM_FILTER false,
            PARTITION_BY part, FILENAME_PATTERN '{self._batches}-{{i}}', OVERWRITE_OR_IGNORE)""",
            [str(self._folder)],
        )
        self._batches += 1
        if any(self._folder.glob("*/*.parquet")):
            files = literal_glob(self._folder) + "/*/*.parquet"
            self._db.read_parquet(files, hive_partitioning=False).create_view("events", replace=True)
