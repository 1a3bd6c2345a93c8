"""The files that the file store and runs both hold."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import ArrayLike, NDArray

from psev.core.codebook import CodeBook, Link, OwnRow
from psev.core.graph import EdgeKey, Evidence, Node, Relation


def write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_table(path: Path, columns: pa.Table | Mapping[str, object]) -> None:
    with path.open("wb") as file:
        pq.write_table(pa.table(columns), file, compression="zstd")


def read_table(path: Path) -> pa.Table:
    # `pq.read_table` would import pandas, which takes longer than a query.
    with pq.ParquetFile(path) as file:
        return file.read()


def read_number_columns(path: Path) -> list[NDArray[Any]]:
    # So would `to_numpy`.
    return [np.from_dlpack(column.combine_chunks()) for column in read_table(path).columns]


def map_array(path: Path) -> NDArray[Any]:
    """A plain view of the mapped file: indexing an `np.memmap` is several times slower."""
    return np.asarray(np.load(path, mmap_mode="r"))


def write_arrays(folder: Path, **arrays: ArrayLike) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


def map_arrays(folder: Path, *names: str) -> list[NDArray[Any]]:
    return [map_array(folder / f"{name}.npy") for name in names]


def new_array(path: Path, shape: tuple[int, int]) -> NDArray[np.float32]:
    """A mapped file to write to. Its room is taken at once, as a disk that filled later would kill the process."""
    array = np.lib.format.open_memmap(path, "w+", np.float32, shape)
    if hasattr(os, "posix_fallocate"):
        with path.open("r+b") as file:
            os.posix_fallocate(file.fileno(), 0, path.stat().st_size)
    return np.asarray(array)


def link(stored: Path, path: Path) -> None:
    """Give a file that never changes a second name, or copy it on a file system without hard links."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.hardlink_to(stored)
    except OSError:
        shutil.copyfile(stored, path)


def write_nodes(path: Path, nodes: Sequence[Node]) -> None:
    write_table(path, dict(zip(Node._fields, zip(*nodes, strict=True), strict=True)))


def read_node_columns(path: Path) -> list[list[str]]:
    """Ids, names and types."""
    return [column.to_pylist() for column in read_table(path).select(Node._fields).columns]


def relations_from(stored: Iterable[tuple[str, list[str]]]) -> list[Relation]:
    return [Relation(type, tuple(sources)) for type, sources in stored]


def write_evidence(path: Path, evidence: dict[EdgeKey, Evidence]) -> None:
    write_json(path, sorted(evidence.items()))


def read_evidence(path: Path) -> dict[EdgeKey, Evidence]:
    return {(source, type, target): evidence for (source, type, target), evidence in read_json(path)}


def write_codebook(folder: Path, codebook: CodeBook) -> None:
    """Far fewer sets of links occur than codes, so each code holds the number of its set."""
    codes = sorted({*codebook.links, *codebook.descriptions})
    link_sets = {links: number for number, links in enumerate(sorted(set(codebook.links.values())))}
    folder.mkdir()
    write_json(folder / "links.json", list(link_sets))
    write_json(folder / "own_rows.json", codebook.own_rows)
    columns = {
        "code": pa.array(codes, pa.string()),
        "description": pa.array([codebook.descriptions.get(code) for code in codes], pa.string()),
        "links": pa.array([link_sets[codebook.links[c]] if c in codebook.links else None for c in codes], pa.int32()),
    }
    write_table(folder / "codes.parquet", columns)


def read_codebook(folder: Path) -> CodeBook:
    link_sets = [tuple(Link(*link) for link in links) for links in read_json(folder / "links.json")]
    codes, descriptions, numbers = (column.to_pylist() for column in read_table(folder / "codes.parquet").columns)
    return CodeBook(
        {code: link_sets[number] for code, number in zip(codes, numbers, strict=True) if number is not None},
        {code: text for code, text in zip(codes, descriptions, strict=True) if text is not None},
        tuple(map(OwnRow._make, read_json(folder / "own_rows.json"))),
    )
