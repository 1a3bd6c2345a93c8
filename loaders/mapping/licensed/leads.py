"""What a user's vocabulary says about a code, and what the readers of such vocabularies share."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

import duckdb
import pyarrow as pa

from psev.core.codes import Domain
from psev.core.errors import InputError
from psev.loaders.mapping.drugs import ndc_spellings
from psev.loaders.tables import Reader
from psev.loaders.tables.text import line_in


class Lead(NamedTuple):
    """A concept that a code is, has as an ingredient, or is a kind of."""

    relation: Literal["self", "same", "ingredient", "ancestor"]
    code: str
    name: str
    domain: Domain
    route: str
    distance: int = 0


def register_wanted(reader: Reader, codes: Collection[str]) -> None:
    """Make the view `wanted`: each code, with each spelling under which a vocabulary may list it."""
    pairs = [(code, spelling) for code in codes for spelling in (code, *ndc_spellings(code))]
    columns = {
        name: pa.array([pair[at] for pair in pairs], pa.string()) for at, name in enumerate(("code", "spelling"))
    }
    reader.db.register("wanted", pa.table(columns))


@contextmanager
def scanning(reader: Reader, path: Path, remedy: str) -> Iterator[None]:
    """These files are too large to copy, so DuckDB reads them where they are."""
    if path not in reader.paths:
        reader.paths.append(path)
    try:
        yield
    except (OSError, EOFError) as error:
        raise InputError.at(path, f"{getattr(error, 'strerror', None) or 'the file is damaged'}.", remedy) from None
    except duckdb.BinderException as error:
        column = re.search(r'(?:column|named) "(\w+)"', str(error))
        raise InputError.at(path, f"there is no column '{column[1] if column else '?'}'.", remedy) from None
    except (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException) as error:
        cause = "the file is damaged, is not in UTF-8, or has another layout."
        raise InputError.at(path, cause, remedy, row=line_in(str(error))) from None
