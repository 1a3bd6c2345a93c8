"""Embed electronic health records in a biomedical knowledge graph."""

from typing import TYPE_CHECKING

from psev.core.errors import PsevError

if TYPE_CHECKING:
    from psev.app.workspace import Workspace

__all__ = ["PsevError", "Workspace"]


def __getattr__(name: str) -> object:
    # Lazy, so that `psev --help` does not wait for NumPy.
    if name == "Workspace":
        from psev.app.workspace import Workspace

        return Workspace
    raise AttributeError(f"module 'psev' has no attribute '{name}'")
