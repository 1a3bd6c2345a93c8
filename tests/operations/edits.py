"""Changes to the clinic's inputs, and a fresh build to hold a recompute against."""

import shutil

from psev import Workspace
from psev.app.operations.freshness import file_hashes
from psev.app.storage.versions import files_in


def append(workspace, name, text):
    with (workspace.path / name).open("a") as file:
        file.write(text)


def rewrite(workspace, name, change):
    (workspace.path / name).write_text(change((workspace.path / name).read_text()))


def add_patients(workspace, *codes, count=15, name="events.csv"):
    first = len((workspace.path / name).read_text())
    append(workspace, name, "".join(f"NEW-{first + n},ICD10CM,{code}\n" for n in range(count) for code in codes))


def contents(run):
    """The hash of each file that holds results."""
    own = ("manifest.json", "private/snapshot.json", "private/steps.json", "private/sizes.json")
    return {name: file_hashes(run.folder / name) for name in files_in(run.folder) if name not in own}


def fresh_build(workspace, folder):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(workspace.path, folder, ignore=shutil.ignore_patterns(".psev"))
    fresh = Workspace(folder)
    fresh.build()
    return fresh
