"""Private copies of a user's file in the two forms that DuckDB reads: UTF-8 text and Parquet."""

import csv
import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from gzip import GzipFile
from itertools import count, filterfalse
from pathlib import Path
from typing import IO, NamedTuple

import chardet
import pyarrow as pa
import pyarrow.parquet as pq

from psev.core.errors import InputError
from psev.core.identifiers import did_you_mean, fold

MAX_WORKBOOK_BYTES = 1 << 30
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAS_CELLS_AT_ONCE = 5_000_000
_XPORT = b"HEADER RECORD*******LIB"
_SAS7BDAT = bytes(12) + b"\xc2\xea\x81\x60"


class Sheet(NamedTuple):
    name: str
    copy: Path
    numeric: frozenset[int]
    """The columns in which some cell is a number."""


def is_workbook(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def is_sas(start: bytes) -> bool:
    return start.startswith((_XPORT, _SAS7BDAT))


@contextmanager
def opened(path: Path, shown_as: Path | None = None) -> Iterator[IO[bytes] | GzipFile]:
    """A file's bytes, unpacked if it is gzip. Failures to read them become an InputError."""
    try:
        with path.open("rb") as file:
            is_packed = file.peek(2).startswith(b"\x1f\x8b")
            yield GzipFile(fileobj=file) if is_packed else file
    except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or "the file is damaged or cut short"
        remedy = "Check the file, and its path in psev.toml, which is relative to that file."
        if isinstance(error, PermissionError):
            remedy = "Let this user read it."
        raise InputError.at(shown_as or path, f"{cause}.", remedy) from None


def unpacked(path: Path, copy: Path) -> Path:
    """The file itself, or the copy if it is gzip."""
    with opened(path) as file:
        if not isinstance(file, GzipFile):
            return path
        with copy.open("wb") as out:
            shutil.copyfileobj(file, out, 1 << 20)
    return copy


def _blocks(file: IO[bytes] | GzipFile) -> Iterator[bytes]:
    file.seek(0)
    return iter(lambda: file.read(1 << 16), b"")


def _is_ascii(block: bytes) -> bool:
    return block.isascii() and b"\0" not in block


def is_plain_text(file: IO[bytes] | GzipFile) -> bool:
    """Whether a copy would be the same bytes. Looking is several times quicker than copying."""
    return all(_is_ascii(block) and b"\r" not in block for block in _blocks(file))


def copy_as_utf8(path: Path, file: IO[bytes] | GzipFile, copy: Path) -> None:
    # The first letter that tells encodings apart can lie far down, and across the end of a block.
    sample = next(filterfalse(_is_ascii, _blocks(file)), b"") + file.read(16)
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8")["encoding"]
    if encoding is None:
        raise _not_a_table(path)
    file.seek(0)
    with copy.open("w", encoding="utf-8", newline="") as out:
        shutil.copyfileobj(io.TextIOWrapper(file, encoding, "backslashreplace"), out, 1 << 20)


def copy_sheets(path: Path, stem: Path, wanted: str | None) -> Iterator[Sheet]:
    """Each sheet that has cells, or the wanted one, as CSV with a line for every row."""
    from python_calamine import CalamineError, CalamineWorkbook

    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise InputError.at(path, "the workbook unpacks to over 1 GiB.", "Save the sheet as CSV.")
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            names = [name for name in workbook.sheet_names if wanted is None or fold(name) == fold(wanted)]
            if wanted and not names:
                remedy = did_you_mean(wanted, workbook.sheet_names) + "Correct `sheet` under [[ehr]] in psev.toml."
                raise InputError.at(path, f"there is no sheet '{wanted}'.", remedy)
            for number, name in enumerate(names):
                if rows := workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False):
                    copy = stem.with_suffix(f".{number}")
                    with copy.open("w", encoding="utf-8", newline="") as out:
                        csv.writer(out, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
                    numeric = {index for row in rows for index, cell in enumerate(row) if type(cell) in (int, float)}
                    yield Sheet(name, copy, frozenset(numeric))
    except CalamineError:
        raise _not_a_table(path) from None


def _as_text(cell: object) -> str:
    # A spreadsheet keeps 15 digits, so a longer id comes out in scientific notation, and is refused.
    return f"{cell:.15g}" if isinstance(cell, float) else " ".join(str(cell).splitlines())


def copy_sas(path: Path, source: Path, start: bytes, copy: Path) -> None:
    """A transport or sas7bdat file as Parquet, a few million cells at a time."""
    import pyreadstat

    is_transport = start.startswith(_XPORT)
    # Transport files do not state their encoding, and every byte is a letter of Latin-1.
    read, encoding = (pyreadstat.read_xport, "latin1") if is_transport else (pyreadstat.read_sas7bdat, None)
    try:
        _, about = read(source, metadataonly=True, encoding=encoding, output_format="dict")
        dates = {name for name, style in about.original_variable_types.items() if _is_date(style or "")}
        schema = pa.schema(
            (name, pa.string() if kind == "string" or name in dates else pa.float64())
            for name, kind in about.readstat_variable_types.items()
        )
        rows = _SAS_CELLS_AT_ONCE // max(len(schema), 1)
        with pq.ParquetWriter(copy, schema) as writer:
            for offset in count(0, rows):
                cells, _ = read(source, encoding=encoding, output_format="dict", row_offset=offset, row_limit=rows)
                cells |= {name: [_sas_date(cell) for cell in cells[name]] for name in dates}
                writer.write_table(chunk := pa.table(cells, schema))
                if chunk.num_rows < rows:
                    break
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError):
        raise InputError.at(path, "the SAS file is damaged or cut short.", "Export it again.") from None


def _is_date(style: str) -> bool:
    return style.upper().startswith(
        ("DATE", "MMDDYY", "DDMMYY", "YYMMDD", "E8601D", "B8601D", "IS8601D", "WEEKDATE", "TIME", "HHMM", "TOD")
    )


def _sas_date(cell: object) -> str | None:
    # pyreadstat leaves a date of a style that it does not know as a count, which would pass for a spreadsheet's.
    return None if cell is None else f"SAS date {cell}" if isinstance(cell, float) else str(cell)


def _not_a_table(path: Path) -> InputError:
    remedy = "Save it as CSV or TSV (either with gzip), Parquet, SAS, or an Excel workbook with no password."
    return InputError.at(path, "this is not a table.", "Unzip it first." if path.suffix.lower() == ".zip" else remedy)
