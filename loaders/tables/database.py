"""The scratch database, and how to write a path or a text in its SQL."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb

from psev.core.errors import StoreError


@contextmanager
def connect(scratch: Path, database: str = ":memory:") -> Iterator[duckdb.DuckDBPyConnection]:
    """DuckDB that downloads nothing, prints nothing and spills only into `scratch`."""
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "memory_limit": "2GB",
        "temp_directory": str(scratch / f"spill-{uuid4().hex}"),  # Several processes can share the scratch folder.
    }
    with duckdb.connect(database, config=config) as db:
        db.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
        try:
            yield db
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            cause = str(error).splitlines()[0]
            raise StoreError(f"{cause}.", f"Free some memory, or space on the disk of {scratch}.") from None


def literal_glob(path: Path) -> str:
    """DuckDB takes every path as a pattern; this one matches only itself."""
    return re.sub(r"([*?\[])", r"[\1]", str(path))


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "") + "'"
