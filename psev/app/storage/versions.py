"""Immutable folders, of which one is current. The file store, patient snapshots and runs are all kept so."""

import json
import os
import secrets
import shutil
import sys
import weakref
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from psev.app.storage.durable import seal, write_privately
from psev.core.errors import StoreError

if sys.platform != "win32":
    import fcntl

MANIFEST = "manifest.json"
_POINTER = "CURRENT"
_UNFINISHED = ".unfinished"
# In private/, since the size of an array of people gives their exact number.
_SIZES = Path("private", "sizes.json")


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

    def open(self, id: str, holder: object = None) -> Version:
        """No process can delete the version while the `holder` lives."""
        with self.reading(self.folder / id / MANIFEST) as path:
            if holder is not None:
                descriptor = os.open(path, os.O_RDONLY)
                weakref.finalize(holder, os.close, descriptor)
                if sys.platform != "win32":  # There, a folder with an open file cannot be renamed.
                    fcntl.flock(descriptor, fcntl.LOCK_SH)
            manifest = json.loads(path.read_text(encoding="utf-8"))
            if manifest["format"] > self.format:
                cause = f"{path.parent} has format {manifest['format']}, and this psev reads up to {self.format}."
                raise StoreError(cause, "Upgrade psev.")
        return Version(id, path.parent, manifest)

    def open_whole(self, id: str) -> Version:
        """Also makes sure that each file is there, and as long as it was written."""
        version = self.open(id)
        with self.reading(version.folder / _SIZES) as path:
            # A run that is shared has no private/.
            sizes = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        for name, size in sizes.items():
            with self.reading(version.folder / name) as path:
                if path.stat().st_size != size:
                    raise EOFError
        return version

    def current_if_whole(self) -> Version | None:
        if id := self.current_id():
            with suppress(StoreError):
                return self.open_whole(id)
        return None

    @contextmanager
    def reading(self, path: Path) -> Iterator[Path]:
        """Turns a failure to read a stored file into an error that names it."""
        try:
            yield path
        except (OSError, ValueError, EOFError, KeyError, TypeError):
            raise StoreError(f"{path} is missing, cut short or damaged.", self.remedy) from None

    @contextmanager
    def publishing(self) -> Iterator[Draft]:
        """The draft becomes current in one step, if the block ends well. The caller holds the workspace's lock."""
        now = datetime.now(UTC)
        id = f"{now:%Y%m%dT%H%M%S}{now.microsecond // 1000:03}Z-{secrets.token_hex(2)}"
        # A name of its own, as a killed build's workers may still be writing to theirs.
        folder = self.folder / f"{_UNFINISHED}-{id}"
        draft = Draft(id, folder, {"format": self.format, "id": id, "created": now.isoformat(timespec="seconds")})
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self.clear_unfinished()
        folder.mkdir(mode=0o700)
        try:
            yield draft
            sizes = {name: (folder / name).stat().st_size for name in files_in(folder)}
            (folder / _SIZES).parent.mkdir(exist_ok=True)
            (folder / _SIZES).write_text(json.dumps(sizes), encoding="utf-8")
            (folder / MANIFEST).write_text(json.dumps(draft.manifest, indent=2), encoding="utf-8")
            for path in [*folder.rglob("*"), folder]:
                seal(path)
            folder.rename(self.folder / id)
            seal(self.folder)
            self.make_current(id)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def make_current(self, id: str) -> None:
        write_privately(self.folder / _POINTER, id)

    def delete_all_but(self, kept: Collection[str]) -> list[str]:
        """Nor the current one, nor one that is held. Returns those that were deleted."""
        spared = {*kept, self.current_id()}
        deleted = [id for id in self.ids() if id not in spared and self._set_aside(id)]
        self.clear_unfinished()
        return deleted

    def clear_unfinished(self) -> None:
        """What a process that was killed had half written or half deleted."""
        for folder in self.folder.glob(f"{_UNFINISHED}*"):
            shutil.rmtree(folder, ignore_errors=True)

    def _set_aside(self, id: str) -> bool:
        """In one step, so that no version is ever seen half deleted."""
        with suppress(BlockingIOError, PermissionError), ExitStack() as stack:
            if sys.platform != "win32":
                manifest = stack.enter_context((self.folder / id / MANIFEST).open("r+b"))
                fcntl.flock(manifest, fcntl.LOCK_EX | fcntl.LOCK_NB)
            (self.folder / id).rename(self.folder / f"{_UNFINISHED}-{id}")
            return True
        return False


def files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
