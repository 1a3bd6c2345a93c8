"""FHIR R4: bulk exports in NDJSON, and bundles."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa

from psev.core.errors import InputError
from psev.loaders.ehr.events import Intake
from psev.loaders.ehr.fhir_resources import CODED, FIELDS, Row, rows_of
from psev.loaders.ehr.folders import Folder
from psev.loaders.tables import Table, opened

MAX_JSON_BYTES = 256 << 20
_ROWS_AT_ONCE = 100_000
_SCHEMA = pa.schema((field, pa.string()) for field in FIELDS)


def recognises(folder: Folder) -> bool:
    for path in folder.ending_in("ndjson", "jsonl", "json")[:20]:
        with opened(path, folder.path) as file:
            if b'"resourceType"' in file.read(1 << 16):
                return True
    return False


def read(intake: Intake) -> None:
    folder, reader = Folder(intake.settings.path), intake.reader
    reader.db.execute(f"CREATE OR REPLACE TABLE fhir_rows ({', '.join(f'{field} VARCHAR' for field in FIELDS)})")
    files = folder.ending_in("ndjson", "jsonl", "json")
    rows: list[Row] = []

    def flush() -> None:
        reader.db.from_arrow(pa.Table.from_pylist(rows, _SCHEMA)).insert_into("fhir_rows")
        rows.clear()

    for number, path in enumerate(files, start=1):
        reader.paths.append(path)
        # A bundle's file is often named after its patient.
        is_bulk = ".json" not in map(str.lower, path.suffixes)
        shown = path if is_bulk or path == folder.path else folder.path / f"<JSON file {number} in order of name>"
        for row in _rows(path, shown, is_bulk):
            rows.append(row)
            if len(rows) == _ROWS_AT_ONCE:
                flush()
    flush()

    # Exports that overlap hold some resources twice.
    reader.db.execute(
        """DELETE FROM fhir_rows WHERE rowid IN (SELECT unnest(list_sort(list(rowid))[:-2]) FROM fhir_rows
        WHERE id IS NOT NULL GROUP BY kind, id, person, time, code HAVING count(*) > 1)"""
    )
    table = Table(reader, folder.path, "fhir_rows", [], None)
    intake.add_people(table, "if(kind = 'Patient', id, NULL)", "if(kind = 'Patient', time, NULL)", sex="sex")
    own = ("person", "visit", "time", "value", "unit", "low", "high", "flag", "left_out")
    intake.add(
        table,
        """LEFT JOIN (SELECT DISTINCT ON (id) * FROM fhir_rows WHERE kind = 'Medication' ORDER BY id, code) AS drug
        ON drug.id = source.medication WHERE source.kind NOT IN ('Patient', 'Medication')""",
        **{field: f"source.{field}" for field in own},
        **{field: f"if(drug.code IS NULL, source.{field}, drug.{field})" for field in CODED},
    )


def _rows(path: Path, shown: Path, is_bulk: bool) -> Iterator[Row]:
    with opened(path, shown) as file:
        read = file.readline if is_bulk else file.read
        for line, text in enumerate(iter(lambda: read(MAX_JSON_BYTES + 1), b""), start=1):
            row = line if is_bulk else None
            if len(text) > MAX_JSON_BYTES:
                cause = f"a JSON document has over {MAX_JSON_BYTES >> 20} MiB."
                raise InputError.at(shown, cause, "Export it as NDJSON, with one resource a line.", row=row)
            try:
                if document := text.decode("utf-8-sig").strip():
                    parsed: Any = orjson.loads(document)
                    for resource in parsed if isinstance(parsed, list) else [parsed]:
                        yield from rows_of(resource, {})
            except ValueError:
                remedy = "Export it again as UTF-8. A file with one resource a line must end in .ndjson."
                raise InputError.at(shown, "this is not JSON, or is cut short.", remedy, row=row) from None
            except (AttributeError, LookupError, TypeError, RecursionError):
                cause = "a resource does not have the shape that FHIR R4 gives it."
                raise InputError.at(shown, cause, "Export it again as R4.", row=row) from None
