"""The folder of a run that holds its marker studies."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from psev.app.models.markers.results import MarkerStudy, StudySummary
from psev.app.storage import files
from psev.app.storage.run import Run

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FOLDER = "markers"
_FILE = "studies.json"


class StoredStudies:
    def __init__(self, folder: Path) -> None:
        stored = files.read_json(folder / _FILE)
        self.summaries = [StudySummary(**summary) for summary in stored["summaries"]]
        self._studies = stored["studies"]

    @classmethod
    def of(cls, run: Run) -> "StoredStudies":
        return run.model(FOLDER, cls)

    def study(self, name: str, run: Run) -> MarkerStudy:
        """A later run may have taken the folder over, with another notice."""
        return _adapter().validate_python(self._studies[name] | {"run": run.id, "notice": run.notice})


def write_studies(folder: Path, summaries: list[StudySummary], studies: list[MarkerStudy]) -> None:
    folder.mkdir()
    whole = {study.name: _adapter().dump_python(study, mode="json", exclude={"run", "notice"}) for study in studies}
    files.write_json(folder / _FILE, {"summaries": list(map(vars, summaries)), "studies": whole})


@cache
def _adapter() -> "TypeAdapter[MarkerStudy]":
    from pydantic import TypeAdapter

    return TypeAdapter(MarkerStudy)
