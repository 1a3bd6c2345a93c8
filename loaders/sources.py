"""Public files in the sources folder."""

from pathlib import Path

from psev.core.errors import InputError


def public_file(sources: Path, name: str, need: str, otherwise: str) -> Path:
    if not (sources / name).is_file():
        raise InputError(
            f"{need}, but {sources / name} does not exist.",
            f"Run `psev fetch`, set PSEV_SOURCES (or `sources` in psev.toml) to a folder that it filled, {otherwise}.",
        )
    return sources / name
