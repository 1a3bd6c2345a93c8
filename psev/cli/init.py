"""The command that starts a workspace from an extract."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from psev.cli.options import HERE, WorkspaceFolder
from psev.cli.output import say

commands = Typer()


@commands.command()
def init(
    path: Annotated[Path, Argument(help="A file or folder of records.")], workspace: WorkspaceFolder = HERE
) -> None:
    """Look at an extract and write a commented psev.toml for it."""
    from psev.app.init import init

    say(str(init(path, workspace)))
    option = "" if workspace == HERE else f" --workspace {shlex.quote(str(workspace))}"
    say(f"Read it, then run `psev load{option}` and `psev build{option}`.")
