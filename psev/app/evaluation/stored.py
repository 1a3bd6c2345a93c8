"""The evaluation, which is the one file that is added to a finished run, and the heatmap that a build stores."""

from dataclasses import dataclass, field
from pathlib import Path

import orjson

from psev.app.evaluation.figures import Experiment, Skipped
from psev.app.evaluation.heatmap import Picture
from psev.app.storage.durable import write_privately
from psev.app.storage.run import Run
from psev.core.errors import NotFoundError, StoreError

FILE = "evaluation.json"
HEATMAP = Path("psev", "heatmap.json")


@dataclass
class Group:
    """What one name of `--only` gave."""

    experiments: list[Experiment] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    picture: Picture | None = None

    def ids(self) -> list[str]:
        return [each.id for each in self.experiments] + [each.id for each in self.skipped]


def read_groups(run: Run) -> dict[str, Group]:
    """Read anew each time, so that a running server sees what another process stored."""
    from pydantic import TypeAdapter

    path = run.folder / FILE
    try:
        return TypeAdapter(dict[str, Group]).validate_python(orjson.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, KeyError, TypeError):
        raise StoreError(f"{path} is cut short or damaged.", "Run `psev evaluate` again, without --only.") from None


def write_groups(run: Run, groups: dict[str, Group]) -> None:
    content = orjson.dumps(groups, option=orjson.OPT_SERIALIZE_NUMPY)
    write_privately(run.folder / FILE, content.decode())


def read_heatmap(run: Run) -> Picture:
    from pydantic import TypeAdapter

    if why := run.manifest["psev"].get("no_heatmap"):
        raise NotFoundError(f"This run has no heatmap. {why[0]}", why[1])
    return run.part(HEATMAP, lambda path: TypeAdapter(Picture).validate_json(path.read_bytes()))
