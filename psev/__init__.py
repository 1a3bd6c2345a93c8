"""Embed electronic health records in a biomedical knowledge graph."""

from importlib import import_module
from typing import TYPE_CHECKING

from psev.core.errors import PsevError

if TYPE_CHECKING:
    from psev.app.cohorts.transformer import SignatureTransformer
    from psev.app.workspace import Workspace

__all__ = ["PsevError", "SignatureTransformer", "Workspace"]
_HOMES = {"SignatureTransformer": "psev.app.cohorts.transformer", "Workspace": "psev.app.workspace"}


def __getattr__(name: str) -> object:
    # Lazy, so that `psev --help` does not wait for NumPy.
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    if name == "__version__":
        return import_module("importlib.metadata").version("psev")
    raise AttributeError(f"module 'psev' has no attribute '{name}'")
