"""Nested dataclasses of arrays as a folder, whose arrays are mapped and not read."""

from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_origin, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from psev.app.storage.files import map_array, read_json, write_json

Stored = TypeVar("Stored")
_PLAIN = "plain.json"
_SPARSE = ("data", "indices", "indptr")


def save(whole: Any, folder: Path) -> None:
    folder.mkdir()
    plain = {}
    for name, value in ((field.name, getattr(whole, field.name)) for field in fields(whole)):
        if is_dataclass(value):
            save(value, folder / name)
        elif isinstance(value, np.ndarray):
            np.save(folder / f"{name}.npy", value)
        elif isinstance(value, csr_array):
            # SciPy would otherwise sort the mapped arrays in place.
            value.sum_duplicates()
            plain[name] = [int(size) for size in value.shape]
            for part in _SPARSE:
                np.save(folder / f"{name}.{part}.npy", getattr(value, part))
        else:
            plain[name] = value
    write_json(folder / _PLAIN, plain)


def load(kind: type[Stored], folder: Path) -> Stored:
    values = read_json(folder / _PLAIN)
    for name, hint in get_type_hints(kind).items():
        if isinstance(hint, type) and is_dataclass(hint):
            values[name] = load(hint, folder / name)
        elif (get_origin(hint) or hint) is csr_array:
            arrays = tuple(map_array(folder / f"{name}.{part}.npy") for part in _SPARSE)
            values[name] = csr_array(arrays, shape=tuple(values[name]))
        elif name not in values:
            values[name] = map_array(folder / f"{name}.npy")
    return kind(**values)
