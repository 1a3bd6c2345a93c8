"""The command that fills the sources folder."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from psev.cli.output import Bars, say

commands = Typer()


@commands.command()
def fetch(
    datasets: Annotated[
        list[str] | None,
        Argument(metavar="[DATASET]...", help="hetionet, vocabularies, gwas, gwas-2015, nhds, nhanes.  [default: all]"),
    ] = None,
    workspace: Annotated[
        Path | None, Option("--workspace", "-w", metavar="DIR", help="Fill the sources folder of this workspace.")
    ] = None,
    sources: Annotated[Path | None, Option(metavar="DIR", help="Fill this folder instead.")] = None,
    mirror: Annotated[
        str | None, Option(metavar="URL", help="Download from here, not from the publishers. Also PSEV_MIRROR.")
    ] = None,
) -> None:
    """Fill the sources folder with public files. It can be copied to a machine with no internet."""
    from psev.app import fetch as app

    folder = sources or app.sources_of(workspace)
    say(str(app.fetch(*datasets or (), sources=folder, mirror=mirror, progress=Bars(), announce=say)))
