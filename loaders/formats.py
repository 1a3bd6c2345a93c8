"""Finding a format by the name that psev.toml gives."""

from collections.abc import Mapping
from typing import TypeVar

from psev.core.errors import InputError
from psev.core.identifiers import did_you_mean

Format = TypeVar("Format")


def format_named(name: str, formats: Mapping[str, Format], table: str) -> Format:
    if name not in formats:
        remedy = f"{did_you_mean(name, formats, cutoff=0)}The formats are: {', '.join(formats)}."
        raise InputError(f"There is no format '{name}' for {table} in psev.toml.", remedy)
    return formats[name]
