"""Measured quality."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option, Typer

import psev
from psev.cli.options import HERE, Format, WorkspaceFolder
from psev.cli.output import Bars, show

if TYPE_CHECKING:
    from psev.app.queries.evaluation import Evaluation

commands = Typer()

Only = Annotated[
    list[str] | None,
    Option(help="A group of experiments, such as disease-genes, candidates or embeddings. Repeatable."),
]


@commands.command()
def evaluate(only: Only = None, format: Format = "table", workspace: WorkspaceFolder = HERE) -> None:
    """Run the papers' experiments with their controls, and store the figures with the run."""
    _show(psev.Workspace(workspace).evaluate(only=only, progress=Bars()), format)


@commands.command()
def evaluation(only: Only = None, format: Format = "table", workspace: WorkspaceFolder = HERE) -> None:
    """The figures that `psev evaluate` stored."""
    _show(psev.Workspace(workspace).evaluation(only=only), format)


@commands.command()
def heatmap(
    edges: Annotated[Literal["intact", "deleted"], Option(help="`deleted` needs `psev evaluate`.")] = "intact",
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Clusters of diseases and genes. As CSV, the ranks behind them."""
    show(psev.Workspace(workspace).heatmap(edges=edges), format)


def _show(result: "Evaluation", format: str) -> None:
    for section in result.sections() if format == "table" else [result]:
        show(section, format)
