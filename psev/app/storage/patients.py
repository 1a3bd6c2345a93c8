"""Patient snapshots: the table of events in Parquet, partitioned so that no person spans two parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
from scipy.sparse import csr_array

from psev.app.storage.versions import Draft, Version
from psev.core.errors import StoreError
from psev.loaders.ehr.parts import FOLDER
from psev.loaders.tables import connect, literal_glob


def keep_events(scratch: Path, draft: Draft) -> None:
    """Take over the parts that the readers wrote."""
    folder = (scratch / FOLDER).rename(draft.folder / "events")
    draft.manifest["parts"] = sorted(part.name for part in folder.iterdir())


@dataclass(frozen=True, eq=False)
class Findings:
    """What the patients of one part have. A finding is a code with its outcome."""

    findings: list[tuple[str, str]]
    has: csr_array  # (patients, findings), 1 where a patient has it at least once


def read_findings(snapshot: Version, scratch: Path) -> Iterator[Findings]:
    """One part at a time. Patients come in the order of their ids, so the order of rows changes no sum."""
    for part in snapshot.manifest["parts"]:
        with connect(scratch) as db:
            try:
                db.execute(
                    "CREATE TABLE events AS SELECT person, code, outcome FROM read_parquet($1)",
                    [literal_glob(snapshot.folder / "events" / part) + "/*.parquet"],
                )
            except (duckdb.IOException, duckdb.InvalidInputException):
                raise StoreError(f"{snapshot.folder} is damaged.", "Run `psev load --force`.") from None
            for table, key in (("people", "person"), ("findings", "code, outcome")):
                db.execute(
                    f"""CREATE TABLE {table} AS SELECT *, (row_number() OVER (ORDER BY {key}) - 1)::INT AS {table}_row
                    FROM (SELECT DISTINCT {key} FROM events)"""
                )
            findings = db.execute("SELECT code, outcome FROM findings ORDER BY findings_row").fetchall()
            pairs = db.execute(
                "SELECT people_row, findings_row FROM events NATURAL JOIN people NATURAL JOIN findings"
            ).fetchnumpy()
        person, finding = (np.asarray(column, np.int32) for column in pairs.values())
        has = csr_array((np.ones(len(person), np.int32), (person, finding)))
        yield Findings(findings, has.sign())
