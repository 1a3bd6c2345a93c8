"""Workspaces that show psev at work."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from psev.app.example import write_example
from psev.core.errors import InputError
from psev.core.progress import Progress
from psev.core.settings import SETTINGS_FILE, Environment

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

[[markers.studies]]
name = "diabetes"
cases = "type 2 diabetes mellitus"
controls = { not = { has = ["type 2 diabetes mellitus", "type 1 diabetes mellitus", "chronic kidney failure"] } }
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

_NHANES = """\
sources = {sources}
notice = "US NHANES 2007-2016 (CDC/NCHS): diagnoses are self-reported; unweighted."

[[ehr]]
format = "nhanes"
path = {path}

# Both groups had the chemistry panel, which has creatinine. Healthy people report no cancer, diabetes or prediabetes,
# and no disease of the heart, the brain's vessels, the airways or the liver.
[[markers.studies]]
name = "lung cancer"
cases.all = ["ICD10CM:C34*", {{ value = "creatinine" }}]
controls.all = [{{ attribute = "age", min = 50 }}, {{ value = "creatinine" }}, {{ not.has = [{ill}] }}]

[[markers.studies]]
name = "diabetes"
cases.all = ["ICD10CM:E11*", {{ attribute = "age", min = 50 }}, {{ value = "creatinine" }}]
controls.all = [{{ attribute = "age", min = 50 }}, {{ value = "creatinine" }}, {{ not.has = [{ill}] }}]
"""
_ILL = """
    "ICD10CM:C*", "ICD10CM:E1*", "ICD9CM:250*", "ICD10CM:R73*",
    "ICD10CM:I2*", "ICD10CM:I5*", "ICD10CM:I6*", "ICD10CM:J4*", "ICD10CM:K7*",
"""

_PINNED_CATALOG = """
[gwas]
path = {catalog}
"""


def write_demo(
    name: str,
    folder: Path,
    neo4j: str | None = None,
    *,
    progress: Progress | None = None,
    announce: Callable[[str], object] = lambda licence: None,
) -> None:
    """Make a demo's workspace, or take up one made earlier with the user's edits. Never writes over other files.

    A demo of public records first fetches the files that it lacks.
    """
    first_line = f"# Made by `psev demo {name}`.\n"
    settings = folder / SETTINGS_FILE
    try:
        if not (settings.is_file() and settings.read_bytes().startswith(first_line.strip().encode())):
            if folder.exists() and any(folder.iterdir()):
                raise InputError(f"{folder} already holds other files.", "Give the demo a new folder with --workspace.")
            text = _EXAMPLE if name == "example" else _public_settings(name, progress, announce)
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


def _public_settings(name: str, progress: Progress | None, announce: Callable[[str], object]) -> str:
    from psev.app.fetch import NHANES_FOLDER, NHDS_FILE, downloads_of, fetch, lacking
    from psev.loaders.gwas import CATALOG_2015

    sources, datasets = Environment().sources, (name, "hetionet", "vocabularies", "gwas-2015")
    if lacking(downloads_of(datasets), sources):
        fetch(*datasets, sources=sources, progress=progress, announce=announce)
    template, records = {"nhds": (_NHDS, NHDS_FILE), "nhanes": (_NHANES, NHANES_FOLDER)}[name]
    paths = {"sources": sources, "path": sources / records, "catalog": sources / CATALOG_2015}
    # JSON's strings are also TOML's.
    quoted = {key: json.dumps(str(path), ensure_ascii=False) for key, path in paths.items()}
    return (template + _PINNED_CATALOG).format(**quoted, ill=_ILL)
