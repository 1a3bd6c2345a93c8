"""Writes simulated records as a long table, and their codes as an SSSOM file."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from psev.engine.simulation import Events, Population

_SSSOM_HEAD = """\
# comment: A model-written illustration, not a source of evidence.
subject_id\tsubject_label\tpredicate_id\tobject_id\tmapping_justification
"""


class Mapping(NamedTuple):
    code: str
    label: str
    match: str
    """`exact`, `broad` or `related`."""
    node: str


def write_mappings(path: Path, mappings: Iterable[Mapping]) -> None:
    rows = (
        # A name from any graph may hold a tab or a line break.
        f"{code}\t{' '.join(label.split())}\tskos:{match}Match\t{node}\tsemapv:UnspecifiedMatching\n"
        for code, label, match, node in mappings
    )
    path.write_text(_SSSOM_HEAD + "".join(rows), encoding="utf-8", newline="\n")


def write_events(path: Path, population: Population, chunks: Iterable[Events]) -> None:
    """Write CSV or Parquet, by the file's suffix, one chunk at a time."""
    tables = _tables(population, chunks)
    first = next(tables)
    with path.open("wb") as file:
        if path.suffix == ".parquet":
            writer = parquet.ParquetWriter(file, first.schema)
        else:
            # Arrow would quote every name in the header and every text below it.
            file.write(",".join(first.column_names).encode() + b"\n")
            options = csv.WriteOptions(include_header=False, quoting_style="none")
            writer = csv.CSVWriter(file, first.schema, write_options=options)
        with writer:
            for table in chain([first], tables):
                writer.write_table(table)


def _tables(population: Population, chunks: Iterable[Events]) -> Iterator[pa.Table]:
    labs, not_labs = population.labs, len(population.codes)
    curies = [curie.split(":") for curie in population.codes + [lab.code for lab in labs]]
    systems, codes = map(pa.array, zip(*curies, strict=True))
    units = pa.array([None] * not_labs + [lab.unit for lab in labs])
    lows = np.array([np.nan] * not_labs + [lab.low for lab in labs])
    highs = np.array([np.nan] * not_labs + [lab.high for lab in labs])

    for events in chunks:
        low, high = lows[events.code], highs[events.code]
        yield pa.table(
            {
                "person": events.person,
                "visit": events.visit,
                "time": pa.array(events.day.astype(np.int32), pa.date32()),
                "system": systems.take(events.code),
                "code": codes.take(events.code),
                "value": pa.array(events.value, mask=np.isnan(events.value)),
                "unit": units.take(events.code),
                "low": pa.array(low, mask=np.isnan(low)),
                "high": pa.array(high, mask=np.isnan(high)),
                "flag": pa.array([None, "L", "H"]).take((events.value < low) + 2 * (events.value > high)),
                "age": events.age,
                "sex": pa.array(["M", "F"]).take(events.female.astype(np.int8)),
            }
        )
