"""Immutable folders, of which one is current. The file store, patient snapshots and runs are all kept so."""

import json
import os
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from psev.core.errors import StoreError

MANIFEST = "manifest.json"
_POINTER = "CURRENT"
_UNFINISHED = ".unfinished"


@dataclass(frozen=True)
class Draft:
    """A version that is being written. What is put into `manifest` is saved with it."""

    id: str
    folder: Path
    manifest: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Version:
    id: str
    folder: Path
    manifest: dict[str, Any]


class Versions:
    def __init__(self, folder: Path, format: int, remedy: str) -> None:
        """`remedy` says how to replace a damaged version."""
        self.folder = folder
        self.format = format
        self.remedy = remedy
        self._pointer = str(folder / _POINTER)

    def current_id(self) -> str | None:
        # Every query comes through here, and `open` takes several times as long.
        try:
            descriptor = os.open(self._pointer, os.O_RDONLY)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise StoreError(f"{self.folder}: {error.strerror}.", "Only its owner can read a workspace.") from None
        try:
            return os.read(descriptor, 256).decode(errors="replace").strip()
        finally:
            os.close(descriptor)

    def ids(self) -> list[str]:
        """Oldest first."""
        return sorted(path.parent.name for path in self.folder.glob(f"[0-9]*/{MANIFEST}"))

    def open(self, id: str) -> Version:
        with self.reading(self.folder / id / MANIFEST) as path:
            manifest = json.loads(path.read_text(encoding="utf-8"))
            if manifest["format"] > self.format:
                cause = f"{path.parent} has format {manifest['format']}, and this psev reads up to {self.format}."
                raise StoreError(cause, "Upgrade psev.")
        return Version(id, path.parent, manifest)

    @contextmanager
    def reading(self, path: Path) -> Iterator[Path]:
        """Turns a failure to read a stored file into an error that names it."""
        try:
            yield path
        except (OSError, ValueError, EOFError, KeyError):
            raise StoreError(f"{path} is missing, cut short or damaged.", self.remedy) from None

    @contextmanager
    def publishing(self) -> Iterator[Draft]:
        """The draft becomes current in one step, if the block ends well. The caller holds the workspace's lock."""
        now = datetime.now(UTC)
        id = f"{now:%Y%m%dT%H%M%S}{now.microsecond // 1000:03}Z-{secrets.token_hex(2)}"
        draft = Draft(id, self.folder / _UNFINISHED, {"format": self.format, "id": id, "created": now.isoformat()})
        self.folder.mkdir(mode=0o700, exist_ok=True)
        shutil.rmtree(draft.folder, ignore_errors=True)
        draft.folder.mkdir(mode=0o700)
        try:
            yield draft
            (draft.folder / MANIFEST).write_text(json.dumps(draft.manifest, indent=2), encoding="utf-8")
            for path in [*draft.folder.rglob("*"), draft.folder]:
                _seal(path)
            draft.folder.rename(self.folder / id)
            _seal(self.folder)
            write_privately(self.folder / _POINTER, id)
        finally:
            shutil.rmtree(draft.folder, ignore_errors=True)

    def delete_all_but(self, kept: Collection[str | None]) -> None:
        for id in self.ids():
            if id not in kept:
                shutil.rmtree(self.folder / id)


def write_privately(path: Path, text: str) -> None:
    """Replace a small file in one step, with one that only its owner can read."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    draft.touch(mode=0o600)
    draft.write_text(text + "\n", encoding="utf-8")
    _seal(draft)
    draft.replace(path)
    _seal(path.parent)


def _seal(path: Path) -> None:
    """Close a path to others and wait until it is on the disk, so that a power cut cannot leave half a version."""
    path.chmod(0o700 if path.is_dir() else 0o600)
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
