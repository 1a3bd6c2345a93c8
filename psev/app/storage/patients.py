"""Patient snapshots: the table of events in Parquet, partitioned so that no person spans two parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from psev.app.storage.versions import Draft, Version
from psev.core.errors import StoreError
from psev.loaders.ehr.parts import FOLDER
from psev.loaders.tables import connect, literal_glob


def keep_events(scratch: Path, draft: Draft) -> None:
    """Take over the parts that the readers wrote."""
    folder = (scratch / FOLDER).rename(draft.folder / "events")
    draft.manifest["parts"] = sorted(part.name for part in folder.iterdir())


def parts_of(snapshot: Version) -> list[Path]:
    return [snapshot.folder / "events" / part for part in snapshot.manifest["parts"]]


@contextmanager
def reading_part(part: Path, scratch: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A database whose view `events` shows the part."""
    with connect(scratch) as db:
        try:
            db.read_parquet(literal_glob(part) + "/*.parquet", hive_partitioning=False).create_view("events")
            yield db
        except (duckdb.IOException, duckdb.InvalidInputException):
            raise StoreError(f"{part.parents[1]} is damaged.", "Run `psev load --force`.") from None
