"""The steps of a build, what each depends on, and taking over those that the current run has already made."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from psev.app.models.registry import wanted_models
from psev.app.operations.freshness import code_hash, digest, file_hashes, file_states, graph_digest, public_folders
from psev.app.storage import files
from psev.app.storage.versions import Draft, Version, Versions, files_in
from psev.core.errors import StoreError
from psev.core.settings import Settings
from psev.core.store import Knowledge

Outcome = TypeVar("Outcome")
Plan = dict[str, str]
"""A digest of all that each step depends on. That of the step `run` stands for the whole."""

_FILE = Path("private", "steps.json")


def plan_of(settings: Settings, snapshot: Version, knowledge: Knowledge) -> Plan:
    graph = digest(code_hash(), graph_digest(knowledge.graph))
    # By content, so that the same extract, dropped again, makes no new run.
    loaded = [snapshot.manifest["settings"], snapshot.manifest["code"]]
    loaded += sorted((path, read["sha256"]) for path, read in snapshot.manifest["inputs"].items())
    records = digest(graph, loaded, knowledge.codes, settings.min_patients)
    plan = {"graph": graph, "records": records, "coverage": records}
    # A model may use the public files, its own table of settings, and any model before it.
    last = digest(records, file_states(public_folders(settings)))
    for name in wanted_models(settings):
        section = getattr(settings, name, None)
        plan[name] = last = digest(last, name, section, file_hashes(section))
    shown = {name: value for name, value in settings if name not in ("recompute", "cluster")}
    return plan | {"run": digest(last, shown, file_hashes(settings.evaluation))}


def steps_of(runs: Versions, id: str | None) -> dict[str, Any]:
    """Nothing, if the run does not say."""
    with suppress(StoreError), runs.reading(runs.folder / str(id) / _FILE) as path:
        return dict(files.read_json(path))
    return {}


class Steps:
    def __init__(self, plan: Plan, draft: Draft, runs: Versions, earlier: str | None) -> None:
        self._plan, self._draft = plan, draft
        self._earlier_folder, self._earlier = runs.folder / str(earlier), steps_of(runs, earlier)
        self._made: dict[str, Any] = {"run": {"digest": plan["run"]}}
        self.taken_over: list[str] = []

    def once(self, name: str, make: Callable[[], Outcome]) -> Outcome:
        """A step adds files and entries of the manifest, and returns what JSON can hold."""
        folder, manifest = self._draft.folder, self._draft.manifest
        step = self._earlier.get(name, {})
        if step.get("digest") == self._plan[name]:
            for file in step["files"]:
                files.link(self._earlier_folder / file, folder / file)
            manifest.update(step["manifest"])
            self.taken_over.append(name)
        else:
            old_files, old_entries = set(files_in(folder)), set(manifest)
            step = {"digest": self._plan[name], "outcome": make()}
            step["files"] = [file for file in files_in(folder) if file not in old_files]
            step["manifest"] = {entry: value for entry, value in manifest.items() if entry not in old_entries}
        self._made[name] = step
        return cast(Outcome, step["outcome"])

    def save(self) -> None:
        files.write_json(self._draft.folder / _FILE, self._made)
