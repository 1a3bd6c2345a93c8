"""Candidate genes."""

from typer import Typer

commands = Typer()
