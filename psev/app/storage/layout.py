"""Where a workspace keeps what it makes: in `.psev`, which only its owner can read."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from psev.app.storage.durable import write_privately
from psev.app.storage.versions import Versions
from psev.core.errors import BusyError, NotBuiltError, StoreError

SNAPSHOT_FORMAT = 1
RUN_FORMAT = 1
GWAS_FILE = "gwas_associations.parquet"  # in a snapshot, if a Catalog was loaded


class Layout:
    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace
        self.folder = workspace / ".psev"
        self.store = self.folder / "store"
        self.scratch = self.folder / "scratch"
        self.snapshots = Versions(self.folder / "patients", SNAPSHOT_FORMAT, "Run `psev load --force`.")
        self.runs = Versions(self.folder / "runs", RUN_FORMAT, "Run `psev build` again.")

    def current_run(self) -> str:
        id = self.runs.current_id()
        if id is None and not (self.workspace / "psev.toml").exists():
            inside = next(self.workspace.glob("*/psev.toml"), None)
            remedy = (
                f"Go into {inside.parent.name}, or name" if inside else "Start one with `psev init EXTRACT`, or name"
            )
            raise NotBuiltError(
                f"{self.workspace} is no workspace: it has no psev.toml.", f"{remedy} one with --workspace."
            )
        if id is None:
            remedy = "Run `psev load` and `psev build` there, choose another --workspace, or try `psev demo`."
            raise NotBuiltError(f"Nothing has been built in {self.workspace}.", remedy)
        return id

    @contextmanager
    def changing(self) -> Iterator[None]:
        """The right to change the workspace, with an empty scratch folder. One process has it at a time."""
        from filelock import FileLock, Timeout

        with self.writing(), ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.folder / "lock", timeout=0, mode=0o600))
            except Timeout:
                raise BusyError(
                    f"Another load, build or recompute is running in {self.workspace}.", "Let it end."
                ) from None
            for versions in (self.snapshots, self.runs):
                versions.clear_unfinished()
            self.clear_scratch()
            stack.callback(shutil.rmtree, self.scratch, ignore_errors=True)
            yield

    def clear_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(mode=0o700, exist_ok=True)

    def token(self, name: str) -> str:
        """A random text that is made on first use, and then kept."""
        path = self.folder / name
        with self.writing():
            if not (path.exists() and path.read_text(encoding="utf-8").strip()):
                write_privately(path, secrets.token_urlsafe(32))
            return path.read_text(encoding="utf-8").strip()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Turns a full disk, or a lack of memory, into an error with a remedy."""
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self.folder.chmod(0o700)
            if not (self.folder / ".gitignore").exists():
                write_privately(self.folder / ".gitignore", "*")
            yield
        except OSError as error:
            cause = f"Cannot write to {self.folder}: {error.strerror or error}."
            raise StoreError(cause, "Check the folder's owner and the disk's free space.") from None
        except MemoryError:
            raise StoreError("Memory ran out.", "Raise min_patients, or use a larger machine.") from None
