"""From one part of a snapshot to the arrays of a `RecordPart`."""

from pathlib import Path

import numpy as np
from scipy.sparse import csc_array

from psev.app.models.records.grouping import GroupedPart
from psev.app.storage import files
from psev.app.storage.patients import reading_part
from psev.app.storage.records import SEXES, Kind
from psev.core.codebook import NORMAL, UNJUDGED
from psev.core.results import plain_unit
from psev.engine.sparse import incidence

_KIND = "code, outcome, concept, unit"
# >14 counts as just over 14.
_RESULT = """CASE comparator WHEN '<' THEN nextafter(value, '-inf'::DOUBLE)
    WHEN '>' THEN nextafter(value, 'inf'::DOUBLE) ELSE value END"""
_TABLES = f"""
    CREATE VIEW filled AS SELECT * REPLACE (coalesce(concept, 0) AS concept, coalesce(unit, '') AS unit) FROM events;
    CREATE TABLE kinds AS SELECT {_KIND}, count(*) AS size, (row_number() OVER (ORDER BY {_KIND}))::INT AS kind
        FROM filled GROUP BY {_KIND};
    CREATE TABLE people AS SELECT person, (row_number() OVER (ORDER BY person) - 1)::INT AS number,
        coalesce(max(age), 'NaN') AS oldest,
        (coalesce(list_position({list(SEXES)}, min(nullif(sex, 'unknown'))),
            if(min(nullif(sex, 'unknown')) IS NULL, 1, {len(SEXES)})) - 1)::TINYINT AS sex_number
        FROM events GROUP BY person"""
# Among one person's events of a kind any fixed order will do, and a hash is quicker to sort by than two columns.
_EVENTS = f"""
    SELECT number, coalesce(epoch(time) / 86400, 'NaN') AS day, coalesce({_RESULT}, 'NaN') AS result
    FROM filled JOIN kinds USING ({_KIND}) JOIN people USING (person) ORDER BY kind, number, hash(day, result)"""
_TYPICAL_RANGES = "SELECT DISTINCT code, unit, sex, low, high FROM events WHERE typical_range ORDER BY ALL"


def index_part(part: Path, scratch: Path, records: Path) -> None:
    """The files are the same whatever the order of the rows."""
    folder = records / part.name
    folder.mkdir(parents=True, exist_ok=True)
    with reading_part(part, scratch) as db:
        db.execute(_TABLES)
        sized = db.execute(f"SELECT {_KIND}, size FROM kinds ORDER BY kind").fetchall()
        people = db.sql("SELECT person, oldest, sex_number FROM people ORDER BY number").to_arrow_table()
        person, day, value = map(np.asarray, db.execute(_EVENTS).fetchnumpy().values())
        typical = [(code, plain_unit(unit), *rest) for code, unit, *rest in db.execute(_TYPICAL_RANGES).fetchall()]
    files.write_json(folder / "typical_ranges.json", typical)
    kinds, starts = [Kind(*kind[:-1]) for kind in sized], np.cumsum([0, *(kind[-1] for kind in sized)])
    files.write_json(folder / "kinds.json", kinds)
    files.write_table(folder / "people.parquet", people.select(["person"]))
    files.write_arrays(folder, starts=starts, person=person, day=day, value=value)
    files.write_arrays(folder, age=people["oldest"], sex=people["sex_number"])

    has = csc_array((np.ones(len(person), bool), person, starts.astype(np.int32)), (len(people), len(kinds)), copy=True)
    has.sum_duplicates()
    by_person = has.tocsr()
    files.write_arrays(folder, has_starts=by_person.indptr, has_kinds=by_person.indices)
    # A record's size is its number of diagnoses, drugs and tests with an abnormal result.
    counted = [[kind.code] * (kind.outcome not in (NORMAL, UNJUDGED)) for kind in kinds]
    codes = GroupedPart(folder, incidence(counted, sorted({kind.code for kind in kinds}))).has()
    files.write_arrays(folder, sizes=np.diff(codes.indptr))
