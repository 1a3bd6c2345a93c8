"""A first `psev.toml` for an extract."""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from psev.app.inputs import check_settings
from psev.core.errors import InputError
from psev.core.settings import SETTINGS_FILE, read_settings
from psev.loaders.ehr.proposals import Proposal, propose
from psev.loaders.tables import Reader, connect

_HEAD = """\
# Written by `psev init`. Paths are relative to this file.

# A code, cohort or count that fewer people share is never shown.
min_patients = 11

# The public files that `psev fetch` downloads. The default is PSEV_SOURCES, or else your cache folder.
# sources = "psev-sources"\
"""
_TAIL = """
# Your corrections, in the form that `psev coverage --sssom` writes; and OMOP's vocabularies, if you have them.
# [mapping]
# files = ["corrections.sssom.tsv"]
# omop = "athena"

# To keep the graph in Neo4j rather than in files. The password goes in PSEV_NEO4J_PASSWORD.
# [neo4j]
# uri = "bolt://localhost:7687"\
"""


@dataclass(frozen=True)
class InitReport:
    path: Path
    """The new settings."""
    formats: list[str]
    notes: list[str]
    """What it is unsure of, and the tables that it passed over."""

    def __str__(self) -> str:
        formats = ", ".join(dict.fromkeys(self.formats))
        return "\n".join([f"Wrote {self.path}, with {len(self.formats)} [[ehr]] in format {formats}.", *self.notes])


def init(extract: Path | str, workspace: Path | str = ".") -> InitReport:
    """Look at a file or folder of records and write the workspace's settings, unless it has some."""
    extract, folder = Path(extract).expanduser().absolute(), Path(workspace).expanduser().absolute()
    path = folder / SETTINGS_FILE
    try:
        if path.exists():
            raise InputError.at(path, "it exists already.", "Edit it, move it away, or choose another --workspace.")
        is_new = not folder.exists()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            # Copies of records stay on the workspace's disk, in a folder that only its owner can read.
            with tempfile.TemporaryDirectory(prefix=".psev-", dir=folder) as scratch, connect(Path(scratch)) as db:
                proposals, notes = propose(Reader(db, Path(scratch)), extract)
        except InputError:
            if is_new:
                folder.rmdir()
            raise
        lines = [
            _HEAD,
            *("\n" + _comment(note) for note in notes),
            *(line for each in proposals for line in _entry(each, folder)),
            _TAIL,
        ]
        with path.open("x", encoding="utf-8") as file:
            file.write("\n".join(lines) + "\n")
    except OSError as error:
        raise InputError.at(folder, f"{error.strerror}.", "Choose another --workspace.") from None
    doubts = [f"Check {each.path.name}: {doubt}" for each in proposals for doubt in each.doubts]
    return InitReport(path, [each.format for each in proposals], [*doubts, *notes, *_before_loading(folder)])


def _before_loading(folder: Path) -> Iterator[str]:
    try:
        check_settings(read_settings(folder))
    except InputError as error:
        yield f"Before you load: {error}"


def _entry(proposal: Proposal, folder: Path) -> Iterator[str]:
    def located(path: Path) -> str:
        return _string((path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix())

    yield ""
    yield from (_comment(f"Check: {doubt}") for doubt in proposal.doubts)
    yield from ("[[ehr]]", f"format = {_string(proposal.format)}", f"path = {located(proposal.path)}")
    if proposal.system:
        yield f"system = {_string(proposal.system)}"
    if proposal.columns:
        yield f"columns = {{ {', '.join(f'{name} = {_string(text)}' for name, text in proposal.columns.items())} }}"
    if proposal.people:
        yield f"people = {located(proposal.people)}  # for age and sex"


def _string(text: str) -> str:
    # JSON's strings are also TOML's.
    return (
        f"'{text}'" if "\\" in text and "'" not in text and text.isprintable() else json.dumps(text, ensure_ascii=False)
    )


def _comment(text: str) -> str:
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text)
