"""Finds the models. A new one is a folder here whose `build.py` has a `MODEL`, and its name in `ModelName`."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, get_args

from psev.app.storage.run import Run
from psev.app.storage.versions import Draft
from psev.core.settings import ModelName, Settings
from psev.core.store import Highlights

if TYPE_CHECKING:
    from psev.app.models.inputs import BuildInputs

MODEL_NAMES: tuple[str, ...] = get_args(ModelName)
"""In the order in which they are built."""


class Model(NamedTuple):
    build: Callable[["BuildInputs", Draft], str]
    """Writes the folder and the manifest entry of its own name, and returns a line for the report.

    It raises `TooLittleDataError` if the inputs do not allow it.
    """
    highlights: Callable[[Run], Iterable[Highlights]]


def model_named(name: str) -> Model:
    """Each is slow to import, so only those that are built or published are."""
    model: Model = import_module(f"{__package__}.{name}.build").MODEL
    return model


def wanted_models(settings: Settings) -> list[str]:
    # Every query looks names up among the entry points, so the PSEVs are always built.
    return [name for name in MODEL_NAMES if name in ("psev", *settings.models)]


def highlights(run: Run) -> Iterator[Highlights]:
    return (each for name in MODEL_NAMES if name in run.manifest for each in model_named(name).highlights(run))
