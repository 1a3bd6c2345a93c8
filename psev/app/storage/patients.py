"""Patient snapshots: the table of events in Parquet, partitioned so that no person spans two parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import numpy as np

from psev.app.storage import files
from psev.app.storage.records import EVENT_COLUMNS, SEXES
from psev.app.storage.versions import Draft, Version
from psev.core.codebook import NORMAL, UNJUDGED
from psev.core.errors import StoreError
from psev.loaders.ehr.parts import FOLDER
from psev.loaders.tables import connect, literal_glob

_KIND = "code, outcome, concept, unit"
# >14 counts as just over 14. In 1,000 the comma is ambiguous, so that is no number.
_BOUND = r"""CASE WHEN regexp_full_match(text, '[<>≤≥]=? ?(\d*\.?\d+|0,\d+|\d+,\d\d?)') THEN nextafter(
    replace(ltrim(text, '<>≤≥= '), ',', '.')::DOUBLE,
    CASE WHEN text[2] = '=' OR text[1] IN ('≤', '≥') THEN replace(ltrim(text, '<>≤≥= '), ',', '.')::DOUBLE
        WHEN text[1] = '<' THEN '-inf'::DOUBLE ELSE 'inf'::DOUBLE END) END"""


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


def index_part(part: Path, scratch: Path, records: Path) -> None:
    """Write a `RecordPart`. It is the same whatever the order of the rows."""
    folder = records / part.name
    folder.mkdir(parents=True, exist_ok=True)
    with reading_part(part, scratch) as db:
        db.execute(
            f"""CREATE VIEW filled AS
                SELECT * REPLACE (coalesce(concept, 0) AS concept, coalesce(unit, '') AS unit) FROM events;
            CREATE TABLE kinds AS SELECT {_KIND}, count(*) AS size, (row_number() OVER (ORDER BY {_KIND}))::INT AS kind
                FROM filled GROUP BY {_KIND};
            CREATE TABLE people AS SELECT person, (row_number() OVER (ORDER BY person) - 1)::INT AS number,
                coalesce(max(age), 'NaN') AS oldest,
                (coalesce(list_position({list(SEXES)}, min(nullif(sex, 'unknown'))),
                    if(min(nullif(sex, 'unknown')) IS NULL, 1, {len(SEXES)})) - 1)::TINYINT AS sex_number,
                count(DISTINCT code) FILTER (outcome NOT IN ('{NORMAL}', '{UNJUDGED}'))::INT AS size
                FROM events GROUP BY person"""
        )
        kinds = db.execute(f"SELECT {_KIND}, size FROM kinds ORDER BY kind").fetchall()
        people = db.sql("SELECT person, oldest, sex_number, size FROM people ORDER BY number").to_arrow_table()
        events = db.execute(
            f"""SELECT number, coalesce(epoch(time) / 86400, 'NaN') AS day, coalesce(value, {_BOUND}, 'NaN') AS result
            FROM filled JOIN kinds USING ({_KIND}) JOIN people USING (person) ORDER BY kind, number, day, result"""
        ).fetchnumpy()
        typical = db.execute(
            "SELECT DISTINCT code, lower(unit), sex, low, high FROM events WHERE typical_range ORDER BY ALL"
        ).fetchall()
    files.write_json(folder / "kinds.json", [kind[:-1] for kind in kinds])
    files.write_json(folder / "typical_ranges.json", typical)
    files.write_table(folder / "people.parquet", people.select(["person"]))
    np.save(folder / "starts.npy", np.cumsum([0, *(kind[-1] for kind in kinds)]))
    for name, column in zip(
        (*EVENT_COLUMNS, "age", "sex", "sizes"), (*events.values(), *people.columns[1:]), strict=True
    ):
        np.save(folder / f"{name}.npy", np.asarray(column))
