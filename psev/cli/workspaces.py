"""The commands that make, fill and serve a workspace."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

import psev
from psev.cli.options import HERE, AllowDrop, Format, Limit, Offset, Threads, WorkspaceFolder, built
from psev.cli.output import Bars, say, show
from psev.core.limits import DEFAULT_LIMIT

commands = Typer()

Host = Annotated[str, Option(help="Any address but loopback needs PSEV_READER_KEY.")]
Port = Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")]

_FIRST_CONDITION = "type 2 diabetes mellitus"


@commands.command()
def demo(
    name: Annotated[
        Literal["example", "nhds", "nhanes"],
        Argument(help="A model-written illustration; real hospital discharges; or a real survey with drugs and labs."),
    ] = "example",
    workspace: Annotated[
        Path | None, Option("--workspace", "-w", metavar="DIR", help="[default: ./psev-demo-NAME]")
    ] = None,
    serving: Annotated[bool, Option("--serve/--no-serve")] = True,
    neo4j: Annotated[
        str | None, Option(metavar="URI", help="Keep the graph in this Neo4j. Its password is PSEV_NEO4J_PASSWORD.")
    ] = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
) -> None:
    """Make and build a workspace, show a result, and serve it."""
    from psev.app.demo import write_demo

    folder = workspace or Path(f"psev-demo-{name}")
    write_demo(name, folder, neo4j, progress=Bars(), announce=say)
    opened = psev.Workspace(folder)
    say(str(opened.load(progress=Bars())))
    say(str(opened.build(progress=Bars())))
    show(opened.rank(_FIRST_CONDITION, type="Gene", limit=10), "table")
    say(f"\nAsk why: psev explain '{_FIRST_CONDITION}' FTO{_option_for(folder)}")
    if serving:
        serve(folder, host, port)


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


@commands.command()
def init(
    path: Annotated[Path, Argument(help="A file or folder of records.")], workspace: WorkspaceFolder = HERE
) -> None:
    """Look at an extract and write a commented psev.toml for it."""
    from psev.app.init import init

    say(str(init(path, workspace)))
    option = _option_for(workspace)
    say(f"Read it, then run `psev load{option}` and `psev build{option}`.")


@commands.command()
def load(
    workspace: WorkspaceFolder = HERE,
    force: Annotated[bool, Option("--force", help="Read them even if nothing has changed.")] = False,
) -> None:
    """Read the inputs into the graph store and the patient tables."""
    say(str(psev.Workspace(workspace).load(progress=Bars(), force=force)))
    say(f"Next: `psev build{_option_for(workspace)}`.")


@commands.command()
def build(workspace: WorkspaceFolder = HERE, threads: Threads = None, allow_drop: AllowDrop = False) -> None:
    """Make a new current run from what was loaded."""
    say(str(psev.Workspace(workspace).build(progress=Bars(), threads=threads, allow_drop=allow_drop)))
    say(f"Next: `psev coverage{_option_for(workspace)}` shows what was mapped, and `psev serve` the explorer.")


@commands.command()
def coverage(
    system: Annotated[str | None, Option(help="Keep one code system, such as ICD10CM.")] = None,
    sssom: Annotated[bool, Option("--sssom", help="Print an SSSOM file to correct and feed back.")] = False,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """What the mapping reached, and what it lost."""
    if sssom:
        sys.stdout.buffer.write(built(workspace).sssom().encode())
    else:
        show(built(workspace).coverage(system=system, limit=limit, offset=offset), format)


@commands.command()
def serve(
    workspace: WorkspaceFolder = HERE,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    allow_host: Annotated[list[str] | None, Option(help="Another name by which clients reach the server.")] = None,
    allow_origin: Annotated[list[str] | None, Option(help="A web origin whose pages may call it.")] = None,
    max_heavy: Annotated[int, Option(min=1, help="How many cohort queries run at once. Others wait.")] = 2,
    access_log: Annotated[bool, Option("--access-log", help="Log each request's route, status and time.")] = False,
) -> None:
    """Serve the current run over REST, with the explorer."""
    from psev.api import server

    server.serve(
        psev.Workspace(workspace),
        host,
        port,
        hosts=allow_host or (),
        origins=allow_origin or (),
        max_heavy=max_heavy,
        access_log=access_log,
        announce=lambda link: say(f"Serving at {link} (Ctrl+C stops it)"),
    )


def _option_for(workspace: Path) -> str:
    return "" if workspace == HERE else f" --workspace {shlex.quote(str(workspace))}"
