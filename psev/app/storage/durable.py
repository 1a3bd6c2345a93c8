"""Writes that a power cut cannot leave half done, and that only the owner can read."""

import os
import secrets
from pathlib import Path


def write_privately(path: Path, text: str) -> None:
    """Replace a small file in one step, with one that only its owner can read."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        draft.touch(mode=0o600)
        draft.write_text(text + "\n", encoding="utf-8")
        seal(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    seal(path.parent)


def seal(path: Path) -> None:
    """Close a path to others and wait until it is on the disk."""
    path.chmod(0o700 if path.is_dir() else 0o600)
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
