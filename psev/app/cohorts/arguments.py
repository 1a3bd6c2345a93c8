"""Cohorts and gene sets as people give them on a command line: typed out, or in a file."""

import json
import os.path
import re
from pathlib import Path
from typing import Any

from psev.core.errors import InputError, QueryError

_TABLE = re.compile(r".+\.(csv|tsv|txt|parquet|xlsx?|sas7bdat)(\.gz)?", re.IGNORECASE)
_MAX_BYTES = 200_000_000


def definition_in(text: str) -> str | dict[str, object]:
    if _TABLE.fullmatch(text):
        return {"table": text}
    is_file = text.lower().endswith(".json") and not text.lstrip().startswith("{")
    if not (is_file or text.lstrip().startswith(("{", "["))):
        return text
    definition: dict[str, object] = from_json(
        _bytes_of(Path(text)) if is_file else text, text if is_file else "The cohort"
    )
    return definition


def from_json(text: str | bytes, name: str) -> Any:
    try:
        given = json.loads(text, object_pairs_hook=_without_repeats)
        json.dumps(given, ensure_ascii=False).encode()  # Half a surrogate pair is JSON, but no text.
    except json.JSONDecodeError as error:
        remedy = """Put keys and texts in double quotes, as in '{"has": "ICD10CM:E11*"}'."""
        raise QueryError(
            f"{name} is not JSON: {error.msg} at line {error.lineno}, column {error.colno}.", remedy
        ) from None
    except (ValueError, RecursionError):
        raise QueryError(f"{name} is nested too deeply, or is not Unicode text.", "Write it again.") from None
    return given


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(given := dict(pairs)) < len(pairs):
        raise QueryError(
            "An object has the same key twice, and only one could count.", "Join them with `all` or `any`."
        )
    return given


def genes_in(text: str) -> list[str]:
    if _TABLE.fullmatch(text) or os.path.isfile(text):  # noqa: PTH113, since a long list is no name for `Path`
        from psev.loaders.cohort_tables import read_gene_list  # DuckDB is slow to import.

        return read_gene_list(Path(text))
    return text.replace(",", " ").replace(";", " ").split()


def _bytes_of(path: Path) -> bytes:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise InputError.at(path, f"it has over {_MAX_BYTES:,} bytes.", "Give people as a table.")
        return path.read_bytes()
    except OSError as error:
        raise InputError.at(path, f"{error.strerror}.", "Check the path.") from None
