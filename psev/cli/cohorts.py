"""Cohorts and signatures."""

from typer import Typer

commands = Typer()
