"""Workspaces that show psev at work."""

import json
import re
from pathlib import Path

from psev.app.example import write_example
from psev.core.errors import InputError
from psev.core.settings import SETTINGS_FILE, Environment

_NHDS_FILE = "ehr/nhds-2010/nhds2010.csv.gz"

_EXAMPLE = """\
notice = "Model-written illustration: a toy graph and simulated patients. It is evidence of nothing."

[graph]
nodes = "nodes.tsv"
edges = ["edges.sif"]

[[ehr]]
format = "long"
path = "events.csv"

[mapping]
files = ["codes.sssom.tsv"]
builtin = false
"""

_NHDS = """\
sources = {sources}
notice = "US National Hospital Discharge Survey 2010 (CDC/NCHS): each patient is one stay, unweighted."

[[ehr]]
format = "wide"
path = {path}
system = "ICD9CM"
columns = {{ person = "id", code = 'dx\\d\\d' }}
"""


def write_demo(name: str, folder: Path, neo4j: str | None = None) -> None:
    """Make a demo's workspace, or take up one made earlier with the user's edits. Never writes over other files."""
    first_line = f"# Made by `psev demo {name}`.\n"
    settings = folder / SETTINGS_FILE
    try:
        if not (settings.is_file() and settings.read_bytes().startswith(first_line.strip().encode())):
            if folder.exists() and any(folder.iterdir()):
                raise InputError(f"{folder} already holds other files.", "Give the demo a new folder with --workspace.")
            text = _nhds_settings() if name == "nhds" else _EXAMPLE
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
            if name == "example":
                write_example(folder)
            settings.write_text(first_line + text, encoding="utf-8")
        if neo4j:
            text = re.sub(r"\n\[neo4j\]\nuri = .*\n", "", settings.read_text(encoding="utf-8"))
            settings.write_text(f"{text}\n[neo4j]\nuri = {json.dumps(neo4j)}\n", encoding="utf-8")
    except OSError as error:
        raise InputError.at(folder, f"{error.strerror}.", "Choose another --workspace.") from None


def _nhds_settings() -> str:
    sources = Environment().sources
    if not (sources / _NHDS_FILE).is_file():
        raise InputError(
            f"The NHDS demo needs {sources / _NHDS_FILE}, which does not exist.",
            "Set PSEV_SOURCES to the folder of public files, or run `psev demo example`, which needs none.",
        )
    # JSON's strings are also TOML's.
    quoted = (json.dumps(str(path), ensure_ascii=False) for path in (sources, sources / _NHDS_FILE))
    return _NHDS.format(sources=next(quoted), path=next(quoted))
