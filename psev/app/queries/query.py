"""How a function of a run becomes a method, and what a command and a route need to know of it."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, wraps
from importlib import import_module
from importlib.util import find_spec
from types import MethodType, ModuleType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Concatenate,
    Generic,
    NamedTuple,
    ParamSpec,
    Self,
    TypeVar,
    get_args,
    get_origin,
    overload,
)

from psev.app.queries.parameters import About

if TYPE_CHECKING:
    from psev.app.storage.run import Run

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
REQUIRED = inspect.Parameter.empty


class Parameter(NamedTuple):
    name: str
    type: Any
    default: Any
    is_subject: bool
    """Whether it says what the query is about. The others are options, given by name."""
    about: About

    @property
    def is_repeatable(self) -> bool:
        return get_origin(self.type) is Sequence

    def declared(self, annotation: Any, default: Any) -> inspect.Parameter:
        return inspect.Parameter(self.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


class Query(Generic[Arguments, Answer]):
    """A method that takes the current run once, so that its answer comes wholly from one.

    `find` gives the function, so that it is imported only when used. With a `summary` it is also a command. With a
    `route` it is a GET under /v1, whose `{…}` is its first argument. A `quick` one needs no thread for a small page.
    """

    def __init__(
        self,
        find: "Callable[[], Callable[Concatenate[Run, Arguments], Answer]]",
        route: str | None = None,
        summary: str | None = None,
        *,
        quick: bool = False,
    ) -> None:
        self._find = find
        self.route = route
        self.summary = summary
        self.quick = quick

    @overload
    def __get__(self, workspace: None, owner: type) -> Self: ...
    @overload
    def __get__(self, workspace: object, owner: type) -> Callable[Arguments, Answer]: ...
    def __get__(self, workspace: object, owner: type) -> Self | Callable[Arguments, Answer]:
        return self if workspace is None else MethodType(self._method, workspace)

    @cached_property
    def _method(self) -> Callable[..., Answer]:
        function = self._find()

        def method(workspace: Any, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
            return function(workspace.run, *args, **kwargs)

        return wraps(function)(method)

    @property
    def description(self) -> str:
        """The docstring, less its example in Python."""
        return (inspect.getdoc(self._find()) or "").partition(">>>")[0].strip()

    @property
    def result_type(self) -> Any:
        return inspect.signature(self._find()).return_annotation

    def parameters(self) -> Iterator[Parameter]:
        _, *parameters = inspect.signature(self._find()).parameters.values()
        for each in parameters:
            is_described = get_origin(each.annotation) is Annotated
            type, about = get_args(each.annotation) if is_described else (each.annotation, About(""))
            yield Parameter(each.name, type, each.default, each.kind != each.KEYWORD_ONLY, about)


def submodules_on_demand(package: str) -> Callable[[str], ModuleType]:
    """A package's `__getattr__`."""

    def submodule(name: str) -> ModuleType:
        if find_spec(f"{package}.{name}") is None:
            raise AttributeError(f"module '{package}' has no attribute '{name}'")
        return import_module(f"{package}.{name}")

    return submodule
