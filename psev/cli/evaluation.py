"""Measured quality."""

from typer import Typer

commands = Typer()
