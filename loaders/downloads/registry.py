"""Where each public file comes from, as `registry.toml` lists it."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Download:
    name: str
    """Its place in the sources folder."""
    source: str
    licence: str
    url: str
    conversion: str = "none"
    sha256: str | None = None
    mark: str = ""
    """Text near the start of a file that has no checksum, to tell it from a proxy's page."""


def read_registry() -> dict[str, Download]:
    registry = tomllib.loads((files("psev.loaders.downloads") / "registry.toml").read_text(encoding="utf-8"))
    return {
        name: Download(name, source, about["licence"], about["base"] + entry.pop("path"), **entry)
        for source, about in registry.items()
        for name, entry in about["files"].items()
    }
