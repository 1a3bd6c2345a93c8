"""The command that writes files for other tools."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

import psev
from psev.cli.options import HERE, WorkspaceFolder
from psev.cli.output import Bars, say

commands = Typer()


@commands.command()
def export(
    what: Annotated[
        Literal["neo4j-import", "neo4j-browser"],
        Argument(help="Files for `neo4j-admin database import`, or Browser's saved queries and style."),
    ],
    output: Annotated[Path | None, Option("--output", "-o", help="A new folder.  [default: in the workspace]")] = None,
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Write files for other tools."""
    say(psev.Workspace(workspace).export(what, output, progress=Bars()))
