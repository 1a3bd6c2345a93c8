"""Runs and recomputes."""

from typer import Typer

commands = Typer()
