"""Public files in the sources folder."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from psev.core.errors import InputError


class Need(NamedTuple):
    """Files of one dataset that the settings ask for."""

    dataset: str
    """As `psev fetch` calls it."""
    files: Sequence[str]
    why: str
    """Also says how to do without them."""


def require(sources: Path, needs: Iterable[Need]) -> None:
    """Names every dataset that is lacking, since each may take a trip to a machine with internet."""
    lacking = [(need, name) for need in needs for name in need.files if not (sources / name).is_file()]
    if not lacking:
        return
    datasets = {need.dataset: need.why for need, _ in lacking}
    state = f"lacks {lacking[0][1]}{' and other files' * (len(lacking) > 1)}" if sources.is_dir() else "does not exist"
    raise InputError(
        " ".join([f"The sources folder {sources} {state}.", *datasets.values()]),
        f"Run `psev fetch {' '.join(datasets)}`, or set PSEV_SOURCES (or `sources` in psev.toml) to a folder that it "
        "filled.",
    )
