"""Lab-marker studies."""

import sys
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Option, Typer

from psev.cli.options import COHORT_HELP, HERE, WorkspaceFolder, built, cohort_from
from psev.cli.output import show
from psev.core.limits import MAX_LIMIT

commands = Typer()


@commands.command()
def markers(
    name: Annotated[str | None, Argument(help="A stored study. Leave it out to list them, or for a new one.")] = None,
    cases: Annotated[str | None, Option(help=COHORT_HELP)] = None,
    controls: Annotated[str | None, Option(help="The same. The paper's were healthy people.")] = None,
    before_diagnosis: Annotated[
        bool | None, Option(help="Whether a case's results count only before the diagnosis.  [default: yes]")
    ] = None,
    exclude: Annotated[list[str] | None, Option(help="A measurement to leave out. Repeatable.")] = None,
    min_measured: Annotated[
        int | None, Option(help="How many of each group must have a measurement.  [default: 30]")
    ] = None,
    shuffles: Annotated[int | None, Option(help="Of the case labels.  [default: 99]")] = None,
    seed: Annotated[int | None, Option(help="[default: 0]")] = None,
    format: Annotated[Literal["table", "csv", "json", "graphml"], Option(help="JSON is the REST reply.")] = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """The lab measurements that mark a disease. With networks, ranks and shared genes."""
    from psev.app.models.markers.results import MarkerStudy

    given = {
        "cases": cases and cohort_from(cases),
        "controls": controls and cohort_from(controls),
        "before_diagnosis": before_diagnosis,
        "exclude": exclude,
        "min_measured": min_measured,
        "shuffles": shuffles,
        "seed": seed,
    }
    design: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    result = built(workspace).markers(name, limit=MAX_LIMIT, **design)
    if format != "graphml":
        show(result, format)
    elif isinstance(result, MarkerStudy):
        sys.stdout.buffer.write(result.to_graphml())
    else:
        raise BadParameter("GraphML holds one study. Name it, or give --cases and --controls.")
