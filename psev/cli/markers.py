"""Lab-marker studies."""

from typer import Typer

commands = Typer()
