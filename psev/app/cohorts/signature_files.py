"""Signatures as Parquet: a row per patient, and a column per node."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from psev.core.arrays import Floats, Ints
from psev.core.errors import InputError
from psev.core.progress import Advance

_MARK = b"psev.run"
# With tens of thousands of columns of dense fractions, each of these costs time and saves nothing.
_PLAIN = {"compression": "none", "use_dictionary": False, "write_statistics": False, "store_schema": False}


def write_signatures(
    path: Path,
    run: str,
    columns: dict[str, pa.Array],
    ids: list[str],
    batches: Iterable[tuple[slice, Ints, Floats]],
    advance: Advance,
) -> int:
    """The file appears whole, for its owner alone. Returns how many rows have no entry point."""
    _refuse_other_file(path)
    fields = [(name, column.type) for name, column in columns.items()] + [("entry_points", pa.int32())]
    schema = pa.schema(fields + [(id, pa.float32()) for id in ids])
    draft, empty = path.with_name(f".{path.name}.{secrets.token_hex(4)}"), 0
    try:
        draft.touch(mode=0o600)
        with pa.output_stream(draft, None, 1 << 20) as file, pq.ParquetWriter(file, schema, **_PLAIN) as writer:
            writer.add_key_value_metadata({_MARK: run})
            for rows, counts, batch in batches:
                flat, size = pa.array(batch.ravel()), len(counts)
                arrays = [column[rows] for column in columns.values()] + [pa.array(counts, pa.int32())]
                arrays += [flat.slice(start, size) for start in range(0, len(flat), size)]
                writer.write_batch(pa.RecordBatch.from_arrays(arrays, schema=schema))
                empty += int(np.count_nonzero(counts == 0))
                advance(size)
        draft.replace(path)
    except OSError as error:
        remedy = "Choose another output, or fewer people or types."
        raise InputError.at(path, f"{error.strerror or error}.", remedy) from None
    finally:
        with suppress(OSError):
            draft.unlink()
    return empty


def _refuse_other_file(path: Path) -> None:
    if path.suffix.lower() not in (".parquet", ".pq"):
        raise InputError.at(path, "signatures are written as Parquet.", "Give a name that ends in .parquet.")
    with suppress(OSError, pa.ArrowException):
        if _MARK in (pq.read_metadata(path).metadata or {}):
            return
    if path.exists():
        raise InputError.at(path, "it exists, and is no file of signatures.", "Choose another output.")
