"""Files for other tools."""

import os
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path

from psev.app.inputs import read_inputs
from psev.app.queries.neighbours import SPACES
from psev.app.storage.layout import Layout
from psev.app.stores import workspace_id
from psev.app.vector_exports import FORMATS, export_vectors
from psev.core.errors import InputError
from psev.core.progress import Progress
from psev.core.settings import Settings
from psev.cypher.bulk import ARGUMENTS_FILE, write_import_files


def neo4j_import(layout: Layout, settings: Settings, folder: Path, progress: Progress) -> str:
    """Straight from the inputs, since the importer needs Neo4j to be stopped."""
    with read_inputs(settings, layout.scratch, progress) as inputs, progress.stage("Writing the import files"):
        write_import_files(inputs.knowledge(), workspace_id(layout), folder)
    return (
        f"With Neo4j stopped, run this in {folder}: neo4j-admin database import full neo4j @{ARGUMENTS_FILE}\n"
        "Then start Neo4j and run `psev load`, which adds the indexes."
    )


def neo4j_browser(layout: Layout, settings: Settings, folder: Path, progress: Progress) -> str:
    for file in (files("psev.cypher") / "browser").iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    return f"Drop the files in {folder} onto Neo4j Browser: the queries become favourites, and style.grass the style."


EXPORTS: dict[str, Callable[[Layout, Settings, Path, Progress], str]] = {
    "neo4j-import": neo4j_import,
    "neo4j-browser": neo4j_browser,
    **{f"{space}-{format}": partial(export_vectors, space, format) for space in SPACES for format in FORMATS},
}


def export(what: str, layout: Layout, settings: Settings, folder: Path, progress: Progress) -> str:
    """Returns what to do with the files."""
    if what not in EXPORTS:
        raise InputError(f"There is no export '{what}'.", f"Choose from: {', '.join(EXPORTS)}.")
    is_new = not os.path.lexists(folder)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder} is not empty.", "Delete it, or choose another --output.")
        return EXPORTS[what](layout, settings, folder, progress)
    except OSError as error:
        raise InputError.at(folder, f"{error.strerror}.", "Choose another --output.") from None
    finally:
        # An export that wrote nothing leaves no folder of its own making.
        if is_new and folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
