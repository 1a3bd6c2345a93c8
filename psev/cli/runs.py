"""The commands that renew, check and undo runs."""

import logging
import signal
import sys
from typing import Annotated, Literal

from typer import Argument, BadParameter, Exit, Option, Typer

import psev
from psev.cli.options import HERE, AllowDrop, Format, Limit, Offset, Threads, WorkspaceFolder, built
from psev.cli.output import Bars, say, show
from psev.core.errors import BusyError, PsevError, StoreError
from psev.core.limits import DEFAULT_LIMIT

commands = Typer()

_MOST_IDS = {"list": 0, "compare": 2, "rollback": 1, "prune": 0}


@commands.command()
def recompute(
    workspace: WorkspaceFolder = HERE,
    schedule: Annotated[
        str | None, Option(metavar="CRON", help="Go on, and recompute at these times, such as '30 2 * * *'.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Redo everything, whatever has changed.")] = False,
    allow_drop: AllowDrop = False,
    threads: Threads = None,
) -> None:
    """Load and build what has changed, and prune old runs. Away from a terminal, it logs JSON lines.

    Exit codes: 0, up to date; 1, a bad input or setting; 3, another is running; 4, the new run failed a check;
    5, the disk, memory, Neo4j or the cluster failed.
    """
    from psev.app.operations import jobs, logs
    from psev.app.operations.checks import RefusedError

    if schedule is not None and (force or allow_drop):
        raise BadParameter("--force and --allow-drop are for one recompute, not for a schedule.")
    # As on Ctrl+C, what is half written is then deleted.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    is_watched = sys.stderr.isatty() and schedule is None
    if not is_watched:
        logs.log_as_json()
    opened = psev.Workspace(workspace)
    if schedule is not None:
        from psev.app.operations.schedule import Schedule, keep_recomputing

        keep_recomputing(opened.path, Schedule(schedule), [f"--threads={threads}"] if threads else [])
    try:
        progress = Bars() if is_watched else logs.LoggedProgress()
        report = opened.recompute(progress=progress, threads=threads, force=force, allow_drop=allow_drop)
    except PsevError as error:
        codes = {BusyError: jobs.Exit.BUSY, RefusedError: jobs.Exit.REFUSED, StoreError: jobs.Exit.STORE}
        code = codes.get(type(error), jobs.Exit.FAILED)
        logs.log("recompute_failed", logging.ERROR, exit_code=code, cause=error.cause, remedy=error.remedy)
        if is_watched:
            say(f"Error: {error}")
        raise Exit(code) from None
    except Exception as fault:
        if is_watched:
            raise
        logs.log("recompute_failed", logging.ERROR, exit_code=jobs.Exit.FAILED, fault=fault)
        raise Exit(jobs.Exit.FAILED) from None
    logs.log("recompute_ended", state="built" if report.is_new else "unchanged", run=report.run, notes=report.notes)
    if is_watched:
        say(str(report))


@commands.command()
def status(workspace: WorkspaceFolder = HERE) -> None:
    """How the latest recompute went, and the current run. It exits with 1 if the recompute failed."""
    latest = psev.Workspace(workspace).recompute_status()
    for name, value in vars(latest).items():
        if value and name not in ("done", "total", "run", *["stage"] * (latest.state in ("built", "unchanged"))):
            print(f"{'Latest recompute' if name == 'state' else name.replace('_', ' ').capitalize()}: {value}")
    print(f"Current run: {built(workspace).run.id}")
    if latest.state in ("refused", "failed", "interrupted"):
        raise Exit(1)


@commands.command()
def runs(
    action: Annotated[Literal["list", "compare", "rollback", "prune"], Argument()] = "list",
    ids: Annotated[list[str] | None, Argument(help="A run's id, or its start or end.")] = None,
    keep: Annotated[int | None, Option(min=1, help="For prune.  [default: `keep` under [recompute]]")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """List the runs, compare two, roll back, or prune.

    \b
    compare [BEFORE [AFTER]]  default: the current run and the one before it
    rollback [RUN]            default: the one before the current run
    prune [--keep N]          spares the current run, and any that is in use
    """
    if len(ids or ()) > _MOST_IDS[action]:
        raise BadParameter(f"That is too many run ids for `{action}`.")
    opened = psev.Workspace(workspace)
    if action == "rollback":
        say(f"Run {opened.rollback(*ids or (), progress=Bars())} is now current.")
    elif action == "prune":
        say(str(opened.prune(keep=keep)))
    elif action == "compare":
        show(opened.compare_runs(*ids or (), limit=limit, offset=offset), format)
    else:
        show(opened.runs(limit=limit, offset=offset), format)


@commands.command()
def evaluate(
    only: Annotated[
        list[str] | None, Option(help="A group of experiments, such as disease-genes or embeddings. Repeatable.")
    ] = None,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Run the papers' experiments, with their controls. The figures are stored with the run."""
    show(psev.Workspace(workspace).evaluate(only=only, progress=Bars()), format)
