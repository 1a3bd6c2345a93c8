"""Which LOINC test each local lab code is. Results are judged as the records are read, so this is read before them."""

from collections.abc import Sequence
from pathlib import Path

from psev.core.codes import local_tests_of
from psev.core.identifiers import fold
from psev.loaders.mapping.sssom import _OPTIONAL, _REMEDY, _code_and_outcome, _usable_rows
from psev.loaders.tables import Reader, read_table


def read_local_tests(reader: Reader, paths: Sequence[Path]) -> dict[str, str]:
    """The codes that the SSSOM files map to exactly one test."""
    # With an account of its own, since `read_sssom` reports on the same files.
    reader, mapped = Reader(reader.db, reader.scratch), []
    for path in paths:
        table = read_table(reader, path, "subject_id object_id", _OPTIONAL, remedy=_REMEDY, may_be_empty=True)
        for row in _usable_rows(table):
            code, _ = _code_and_outcome(row.subject_id or "")
            if code and row.object_id and fold(row.predicate_modifier or "") != "not":
                mapped.append((code, row.object_id))
    return local_tests_of(mapped)
