"""Each person's latest result of each test, from one part of the snapshot."""

from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from psev.app.storage.patients import reading_part
from psev.loaders.tables.numbers import register_units

_LARGEST = 1e100  # Beyond it a number is a placeholder, and its square may overflow.
_ARRIVAL = 0.5  # days. A stay's first tests may name no visit, and be of the evening before the first event that does.
# A diagnosis may be dated at discharge, so a visit that had not ended before its day moves the cut-off back to the
# visit's first day. That also holds back the results of that stay that name no visit. A visit spans its dated events.
_QUERY = f"""
    WITH unfinished AS (
        SELECT person, visit, epoch(min(time)) / 86400 AS began
        FROM events JOIN people USING (person) WHERE visit IS NOT NULL AND isfinite(before)
        GROUP BY person, visit, before HAVING epoch(max(time)) / 86400 >= before
    ), cutoffs AS (
        SELECT person, number, least(before, floor(min(began)), min(began) - {_ARRIVAL}) AS cutoff
        FROM people LEFT JOIN unfinished USING (person) GROUP BY person, number, before
    ), results AS (
        SELECT *, if(abs(value) < {_LARGEST}, value, NULL) AS result,
            coalesce(epoch(time) / 86400 >= cutoff, began IS NOT NULL) AS is_late
        FROM events JOIN cutoffs USING (person) LEFT JOIN unfinished USING (person, visit) WHERE outcome != ''
    ), tests AS (
        SELECT number, code, coalesce(plain_unit, '') AS plain_unit,
            coalesce(arg_max(unit, (coalesce(epoch(time), '-inf'), unit)), '') AS spelling,
            bool_or(is_late) AS has_late, bool_or(result IS NULL AND NOT is_late) AS has_words,
            max({{'day': coalesce(epoch(time), '-inf'), 'result': result, 'is_limit': comparator IS NOT NULL,
                'low': low, 'high': high, 'is_typical': typical_range, 'outcome': outcome}})
                FILTER (result IS NOT NULL AND NOT is_late) AS latest
        FROM results LEFT JOIN units USING (unit) GROUP BY ALL
    )
    SELECT * EXCLUDE (latest), latest.result AS result, latest.low AS low, latest.high AS high,
        coalesce(latest.outcome, '') AS outcome, coalesce(latest.is_typical, false) AS is_typical,
        coalesce(latest.is_limit, false) AS is_limit, coalesce(isinf(latest.day), false) AS is_undated
    FROM tests"""


class PartOfStudy(NamedTuple):
    folder: Path
    people: pa.Table
    """`person`, their `number` in the study, and the day of the diagnosis, `before` which their results count."""


def latest_results(part: PartOfStudy, scratch: Path) -> pa.Table:
    """A row for each person, code and unit. `result` is null if none is a number that counts; `<0.01` is 0.01."""
    with reading_part(part.folder, scratch) as db:
        db.register("people", part.people)
        register_units(db, "SELECT DISTINCT unit FROM events")
        return db.sql(_QUERY).to_arrow_table()
