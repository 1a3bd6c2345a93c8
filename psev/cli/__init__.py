"""The command line. It holds no logic of its own, and each command imports only what it needs."""

import sys

import typer

from psev.cli import candidates, cohorts, evaluation, exports, fetch, init, markers, queries, report, runs, workspaces
from psev.core.errors import PsevError

app = typer.Typer(
    help="Embed health records in a biomedical knowledge graph. Start with `psev demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # A pretty traceback shows local variables, which can hold records.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _module in (init, fetch, workspaces, runs, queries, candidates, cohorts, markers, evaluation, report, exports):
    app.add_typer(_module.commands)


def main() -> None:
    try:
        app(prog_name="psev")
    except PsevError as error:
        from psev.cli.output import say

        say(f"Error: {error}")
        sys.exit(1)
