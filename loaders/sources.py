"""Public files in the sources folder."""

from pathlib import Path

from psev.core.errors import InputError


def public_file(sources: Path, name: str, need: str, otherwise: str) -> Path:
    if not (sources / name).is_file():
        lacking = sources / name if sources.is_dir() else f"the sources folder {sources}"
        raise InputError(
            f"{need}, but {lacking} does not exist.",
            f"Run `psev fetch`, set PSEV_SOURCES (or `sources` in psev.toml) to a folder that it filled, {otherwise}.",
        )
    return sources / name
