"""The options that commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

import psev
from psev.cli.output import say

if TYPE_CHECKING:
    from psev import Workspace

WorkspaceFolder = Annotated[Path, Option("--workspace", "-w", metavar="DIR", help="The folder with psev.toml.")]
Format = Annotated[Literal["table", "csv", "json"], Option(help="JSON is the REST reply.")]
NodeType = Annotated[str | None, Option(help="Keep one node type, such as Gene.")]
Known = Annotated[bool | None, Option(help="Keep the items with links to the query, or those without.")]
Direct = Annotated[bool, Option(help="Whether a path may be the edge between its two ends.")]
Exclude = Annotated[list[str] | None, Option(help="An edge type that paths leave out, such as AeG. Repeatable.")]
Limit = Annotated[int, Option(min=0, help="How many items to show.")]
Offset = Annotated[int, Option(min=0, help="How many items to pass over first.")]
Threads = Annotated[int | None, Option(min=1, help="Changes no result.  [default: every core]")]
AllowDrop = Annotated[bool, Option("--allow-drop", help="Accept a run with far fewer patients, or less coverage.")]
Versus = Annotated[str | None, Option(help="A second cohort.  [default: everybody else]")]

HERE = Path()
COHORT_HELP = "A code, prefix or node; JSON; a .json file; or a table of people."


def built(folder: Path) -> "Workspace":
    """For a query."""
    workspace = psev.Workspace(folder)
    if workspace.run and workspace.has_unbuilt_load():
        say("The last load is not in this answer. `psev build` takes it in.")
    return workspace


def cohort_from(text: str) -> str | dict[str, object]:
    from psev.app.cohorts.arguments import definition_in

    return definition_in(text)
