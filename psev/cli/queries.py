"""A command for each query whose line in the registry has a summary, with the query's own options."""

import inspect
from typing import Annotated, Any

from typer import Argument, Option, Typer
from typer.core import TyperCommand
from typer.main import get_command

from psev.app.queries.query import Parameter
from psev.app.queries.registry import QUERIES
from psev.cli.options import HERE, Format, WorkspaceFolder, built
from psev.cli.output import show

commands = Typer()


class _Placeholder(TyperCommand):
    """Stands for a query until that is run, so that `psev --help` imports none."""

    def make_context(self, info_name: str | None, *args: Any, **kwargs: Any) -> Any:
        return _command(str(self.name)).make_context(info_name, *args, **kwargs)


def _command(name: str) -> Any:
    method = name.replace("-", "_")
    query, app = QUERIES[method], Typer(add_completion=False, rich_markup_mode=None)

    def ask(*, format: Format = "table", workspace: WorkspaceFolder = HERE, **given: Any) -> None:
        options = {name: value for name, value in given.items() if value is not None}
        show(getattr(built(workspace), method)(**options), format)

    *shared, _ = inspect.signature(ask).parameters.values()
    declared = [*map(_declared, query.parameters()), *shared]
    ask.__signature__ = inspect.Signature(declared)  # type: ignore[attr-defined]
    ask.__annotations__ = {each.name: each.annotation for each in declared}
    app.command(name, help=query.description)(ask)
    return get_command(app)


def _declared(parameter: Parameter) -> inspect.Parameter:
    help = parameter.about.text
    if parameter.is_repeatable:
        return parameter.declared(Annotated[list[str] | None, Option(help=help)], None)
    place = Argument(help=help) if parameter.is_subject else Option(help=help, min=0 if parameter.type is int else None)
    return parameter.declared(Annotated[parameter.type, place], parameter.default)


for _name, _query in QUERIES.items():
    if _query.summary:
        commands.command(_name.replace("_", "-"), cls=_Placeholder, help=_query.summary)(lambda: None)
