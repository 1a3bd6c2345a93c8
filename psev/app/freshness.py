"""Whether a snapshot still stands for the inputs."""

import hashlib
import json
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psev.loaders
from psev.app.storage.versions import Version
from psev.core.settings import Settings

_SETTINGS_READ = {"sources", "graph", "ehr", "mapping", "gwas", "neo4j"}
_PUBLIC_FOLDERS = ("hetionet", "vocab", "gwas")


def settings_read(settings: Settings) -> dict[str, Any]:
    """Those that a load depends on and a build does not."""
    return settings.model_dump(mode="json", include=_SETTINGS_READ)


def stamp(settings: Settings) -> str:
    """Changes if a load might read anything else: with the settings, any file that it could open, or psev."""
    named = [
        settings.graph.nodes,
        *settings.graph.edges,
        *(path for each in settings.ehr for path in (each.path, each.people)),
    ]
    named += [*settings.mapping.files, settings.mapping.omop, settings.mapping.umls, settings.gwas.path]
    named += [settings.sources_folder / folder for folder in _PUBLIC_FOLDERS]
    files = [file for path in named if path for file in (path, *path.rglob("*"))]
    files += Path(psev.loaders.__file__).parent.rglob("*.py")
    # ctime also moves when a copy keeps the old modification time.
    states = sorted(
        (str(file), (state := file.stat()).st_size, state.st_mtime_ns, state.st_ctime_ns)
        for file in files
        if ".psev" not in file.parts and file.is_file()
    )
    everything = [settings_read(settings), settings.min_patients, version("psev"), states]
    return hashlib.sha256(json.dumps(everything).encode()).hexdigest()


def describe_file(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        return {"sha256": hashlib.file_digest(file, "sha256").hexdigest(), "modified": path.stat().st_mtime_ns}


def is_stale(snapshot: Version, settings: Settings) -> bool:
    """Whether the settings, or an input that is still there, changed after this load."""
    return snapshot.manifest["settings"] != settings_read(settings) or any(
        Path(path).exists() and Path(path).stat().st_mtime_ns != read["modified"]
        for path, read in snapshot.manifest["inputs"].items()
    )


def input_hashes(snapshot: Version) -> dict[str, str]:
    """For a run, which may be shared. An extract's files can be named after patients, so its folder gets one hash."""
    folders = [Path(extract["path"]) for extract in snapshot.manifest["settings"]["ehr"]]
    hashes = defaultdict(list)
    for path, read in snapshot.manifest["inputs"].items():
        hashes[next((str(each) for each in folders if Path(path).is_relative_to(each)), path)].append(read["sha256"])
    return {
        path: each[0] if len(each) == 1 else hashlib.sha256("".join(sorted(each)).encode()).hexdigest()
        for path, each in hashes.items()
    }
