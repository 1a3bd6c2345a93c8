"""The command that writes files for other tools."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import psev
from psev.cli.options import HERE, WorkspaceFolder
from psev.cli.output import Bars, say

commands = Typer()


@commands.command()
def export(
    what: Annotated[
        str,
        Argument(
            help="Vectors as SPACE-FORMAT, such as d2d-parquet: the spaces are psev, d2d and dag2d, and the formats "
            "parquet, word2vec and keyedvectors. Or neo4j-import, for `neo4j-admin database import`. "
            "Or neo4j-browser, for Browser's saved queries and style."
        ),
    ],
    output: Annotated[Path | None, Option("--output", "-o", help="A new folder.  [default: in the workspace]")] = None,
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Write files for other tools."""
    say(psev.Workspace(workspace).export(what, output, progress=Bars()))
