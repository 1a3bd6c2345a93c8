"""The commands that ask the current run something."""

import sys
from typing import Annotated, Literal

from typer import Argument, Option, Typer

import psev
from psev.cli.options import HERE, Direct, Exclude, Format, Known, Limit, NodeText, NodeType, Offset, WorkspaceFolder
from psev.cli.output import show
from psev.core.limits import DEFAULT_CARRIERS, DEFAULT_LIMIT, DEFAULT_PATHS, DEFAULT_PATHS_EACH

commands = Typer()


@commands.command()
def rank(
    node: NodeText,
    type: NodeType = None,
    score: Annotated[Literal["z", "value"], Option(help="What to order by.")] = "z",
    known: Known = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """The genes, pathways, drugs and other nodes that mark a condition."""
    show(psev.Workspace(workspace).rank(node, type=type, score=score, known=known, limit=limit, offset=offset), format)


@commands.command()
def similar(
    node: NodeText,
    space: Annotated[
        Literal["psev", "d2d", "dag2d"], Option(help="PSEVs; diagnoses by what they come with; or those and genes.")
    ] = "psev",
    type: Annotated[str | None, Option(help="A node type, `Code` or `all`.  [default: the query's own]")] = None,
    known: Known = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """The conditions, codes, genes or other entry points most like one."""
    opened = psev.Workspace(workspace)
    show(opened.similar(node, space=space, type=type, known=known, limit=limit, offset=offset), format)


@commands.command()
def explain(
    source: NodeText,
    target: NodeText,
    method: Annotated[Literal["exact", "paper"], Option(help="Exact shares, or the paper's variant.")] = "exact",
    paths: Annotated[int, Option(help="Paths per entry point.")] = DEFAULT_PATHS_EACH,
    direct: Direct = True,
    exclude: Exclude = None,
    limit: Limit = DEFAULT_CARRIERS,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Why the target scores as it does in the source's PSEV."""
    result = psev.Workspace(workspace).explain(
        source, target, method=method, paths=paths, direct=direct, exclude=exclude or (), limit=limit, offset=offset
    )
    show(result, format)


@commands.command()
def paths(
    source: NodeText,
    target: NodeText,
    direct: Direct = True,
    exclude: Exclude = None,
    limit: Limit = DEFAULT_PATHS,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """The shortest paths between two nodes, the likeliest walk first."""
    opened = psev.Workspace(workspace)
    show(opened.paths(source, target, direct=direct, exclude=exclude or (), limit=limit, offset=offset), format)


@commands.command()
def entry_points(
    type: NodeType = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """The nodes that have a PSEV, those with most patients first."""
    show(psev.Workspace(workspace).entry_points(type=type, limit=limit, offset=offset), format)


@commands.command()
def nodes(
    q: Annotated[str, Argument(metavar="TEXT", help="An id, a code or part of a name.")] = "",
    type: NodeType = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Search the graph's nodes."""
    show(psev.Workspace(workspace).nodes(q, type=type, limit=limit, offset=offset), format)


@commands.command()
def code(
    code: Annotated[str, Argument(help="Such as ICD10CM:E11.9.")],
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """An EHR code's nodes, and the route to each."""
    show(psev.Workspace(workspace).code(code), format)


@commands.command()
def coverage(
    system: Annotated[str | None, Option(help="Keep one code system, such as ICD10CM.")] = None,
    sssom: Annotated[bool, Option("--sssom", help="Print an SSSOM file to correct and feed back.")] = False,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """What the mapping reached, what it lost, and the commonest unmapped codes."""
    if sssom:
        sys.stdout.buffer.write(psev.Workspace(workspace).sssom().encode())
    else:
        show(psev.Workspace(workspace).coverage(system=system, limit=limit, offset=offset), format)
