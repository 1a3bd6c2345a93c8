"""The command line. It holds no logic of its own, and each command imports only what it needs."""

import gc
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import psev
from psev.cli import cohorts, files, markers, queries, runs, workspaces
from psev.core.errors import PsevError

_SECTIONS = {
    "Set up": [workspaces],
    "Ask the current run": [queries],
    "Ask the records": [cohorts, markers],
    "Write files": [files],
    "Renew and check": [runs],
}


class _InSections(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, modules in _SECTIONS.items():
            names = [each.name or each.callback.__name__ for of in modules for each in of.commands.registered_commands]
            with formatter.section(title):
                formatter.write_dl([(name.ljust(12), self.commands[name].get_short_help_str(200)) for name in names])


app = typer.Typer(
    cls=_InSections,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # A pretty traceback shows local variables, which can hold records.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _modules in _SECTIONS.values():
    for _module in _modules:
        app.add_typer(_module.commands)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"psev {psev.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Embed health records in a biomedical knowledge graph.

    Start with `psev demo`, or with `psev init` for your own records.
    """


def main() -> None:
    # Imports make many objects and no garbage. Searching them for it would take a third of a query's time.
    gc.set_threshold(200_000)
    try:
        app(prog_name="psev")
    except PsevError as error:
        from psev.cli.output import say

        say(f"Error: {error}")
        sys.exit(1)
    finally:
        gc.freeze()  # And as long again at the exit.
