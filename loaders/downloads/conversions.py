"""From a file as it is published to the file that the loaders read."""

import gzip
import shutil
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

MAX_UNPACKED_BYTES = 20 << 30


def _write_gzip(content: IO[bytes], converted: Path) -> None:
    # Without a time in it, the same download gives the same bytes.
    with gzip.GzipFile(converted, "wb", compresslevel=4, mtime=0) as out:
        shutil.copyfileobj(content, out, 1 << 20)


def _compress(original: Path, converted: Path) -> None:
    with original.open("rb") as content:
        _write_gzip(content, converted)


def _unzip(original: Path, converted: Path) -> None:
    with zipfile.ZipFile(original) as archive:
        tables = [member for member in archive.infolist() if member.filename.endswith((".tsv", ".csv"))]
        if len(tables) != 1 or tables[0].file_size > MAX_UNPACKED_BYTES:
            raise zipfile.BadZipFile(f"not one table of at most {MAX_UNPACKED_BYTES >> 30} GiB")
        with archive.open(tables[0]) as content:
            _write_gzip(content, converted)


def _r_to_csv(original: Path, converted: Path) -> None:
    import rdata

    with warnings.catch_warnings():
        # A column of a class such as `icd9cm` is read as plain text, which is what it holds.
        warnings.filterwarnings("ignore", "Missing constructor")
        (frame,) = rdata.read_rda(original).values()
    for column in frame.columns[frame.dtypes == "object"]:
        frame[column] = frame[column].map(lambda items: " | ".join(filter(None, items)), na_action="ignore")
    frame = frame.convert_dtypes()  # whole numbers lose their .0
    frame.to_csv(converted, index=False, lineterminator="\n", compression={"method": "gzip", "mtime": 0})


CONVERSIONS: dict[str, Callable[[Path, Path], object]] = {
    "none": shutil.copyfile,
    "gzip": _compress,
    "unzip": _unzip,
    "r": _r_to_csv,
}
