"""The commands that write files for people and other tools."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import psev
from psev.cli.options import COHORT_HELP, HERE, Versus, WorkspaceFolder, built, cohort_from
from psev.cli.output import Bars, say

commands = Typer()


@commands.command()
def report(
    cohort: Annotated[str | None, Argument(help=f"{COHORT_HELP}  [default: report on the run]")] = None,
    versus: Versus = None,
    output: Annotated[Path, Option("--output", "-o", help="The file to write or replace.")] = Path("report.html"),
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Write one HTML file about the run or a cohort. It opens with no network."""
    groups = {name: cohort_from(text) for name, text in (("cohort", cohort), ("versus", versus)) if text is not None}
    say(f"Wrote {built(workspace).report(output, **groups)}.")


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
    """Write vectors or the graph for other tools."""
    say(psev.Workspace(workspace).export(what, output, progress=Bars()))
