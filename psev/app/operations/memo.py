"""What each step of a load gave, kept with its snapshot so that the next load can pass over that step."""

import pickle
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from psev.app.operations.freshness import code_hash, digest
from psev.app.storage.files import link
from psev.app.storage.versions import Version
from psev.loaders.tables import Reader

FOLDER = "steps"
Outcome = TypeVar("Outcome")


class Memo:
    def __init__(self, scratch: Path, earlier: Version | None = None, secret: str | None = None) -> None:
        """Steps are named with the workspace's `secret` and this code, so no other's pickle is ever opened."""
        self.earlier = earlier
        self._folder = scratch / FOLDER
        self._secret = secret or secrets.token_hex()
        self._folder.mkdir(exist_ok=True)

    def name(self, *given: object) -> str:
        """For a step that depends on nothing but these."""
        return digest(self._secret, code_hash(), given)

    def recall(self, name: str) -> Any:
        """What the step gave last time, or None."""
        if self.earlier is None or not (path := self.earlier.folder / FOLDER / name).exists():
            return None
        link(path, self._folder / name)
        return pickle.loads(path.read_bytes())

    def keep(self, name: str, outcome: object) -> None:
        (self._folder / name).write_bytes(pickle.dumps(outcome))

    def once(self, name: str, reader: Reader, read: Callable[[], Outcome]) -> Outcome:
        """The outcome of a step, with its files and left-out rows added to the reader's account either way."""
        paths, left_out = len(reader.paths), len(reader.left_out)
        if recalled := self.recall(name):
            outcome, reader.paths[paths:], reader.left_out[left_out:] = recalled
            return cast(Outcome, outcome)
        outcome = read()
        self.keep(name, (outcome, reader.paths[paths:], reader.left_out[left_out:]))
        return outcome
