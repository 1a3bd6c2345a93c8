"""The command that writes a report."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import psev
from psev.cli.options import HERE, WorkspaceFolder, cohort_from
from psev.cli.output import say

commands = Typer()

_COHORT = "A code, prefix or node; JSON; a .json file; or a table of people.  [default: report on the run]"


@commands.command()
def report(
    cohort: Annotated[str | None, Argument(help=_COHORT)] = None,
    versus: Annotated[str | None, Option(help="A second cohort.  [default: everybody else]")] = None,
    output: Annotated[Path, Option("--output", "-o", help="The file to write or replace.")] = Path("report.html"),
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Write one HTML file, about the run or a cohort, that opens with no network."""
    groups = {name: cohort_from(text) for name, text in (("cohort", cohort), ("versus", versus)) if text is not None}
    say(f"Wrote {psev.Workspace(workspace).report(output, **groups)}.")
