"""Candidate genes."""

from typing import Annotated, Literal

from typer import Argument, Option, Typer

import psev
from psev.cli.options import HERE, Exclude, Format, Limit, Offset, WorkspaceFolder
from psev.cli.output import show
from psev.core.limits import DEFAULT_LIMIT

commands = Typer()


@commands.command()
def candidates(
    node: Annotated[str, Argument(help="A disease, symptom or side effect by id or name, or a diagnosis code.")],
    ranker: Annotated[
        Literal["discovery", "graph"],
        Option(help="What later studies tend to find, or what the graph says without any gene's links."),
    ] = "discovery",
    known: Annotated[bool, Option(help="Rank the genes that are already linked instead.")] = False,
    paths: Annotated[int, Option(help="Paths per gene.")] = 1,
    exclude: Exclude = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """The genes not yet linked to a condition, best first."""
    result = psev.Workspace(workspace).candidates(
        node, ranker=ranker, known=known, paths=paths, exclude=exclude or (), limit=limit, offset=offset
    )
    show(result, format)
