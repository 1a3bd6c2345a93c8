"""Inputs that need no network: a small example graph, and simulated patients for it or any other."""

from pathlib import Path
from typing import Literal

from psev.app.example.clinic import example_mappings, example_population
from psev.app.example.graph import example_graph, write_graph
from psev.app.example.tables import Mapping, write_events, write_mappings
from psev.core.errors import InputError
from psev.core.graph import Graph
from psev.engine.simulation import invent_population, simulate

__all__ = ["write_example", "write_simulated"]


def write_example(folder: Path, *, patients: int = 5000, seed: int = 0) -> None:
    """Write `nodes.tsv`, `edges.sif`, `codes.sssom.tsv` and `events.csv`. The codes are real ones."""
    _require_at_least(1, patients=patients)
    _require_at_least(0, seed=seed)
    graph = example_graph()
    population = example_population(graph)

    folder.mkdir(parents=True, exist_ok=True)
    write_graph(folder)
    write_mappings(folder / "codes.sssom.tsv", example_mappings(graph))
    write_events(folder / "events.csv", population, simulate(population, patients, seed))


def write_simulated(
    graph: Graph,
    folder: Path,
    *,
    patients: int,
    entry_points: int,
    seed: int,
    format: Literal["csv", "parquet"] = "parquet",
) -> None:
    """Write `codes.sssom.tsv` and `events.<format>`. Made-up codes reach about `entry_points` nodes."""
    _require_at_least(1, patients=patients, entry_points=entry_points, nodes=len(graph.nodes))
    _require_at_least(0, seed=seed)
    population, links = invent_population(graph, patients=patients, entry_points=entry_points, seed=seed)
    mappings = [
        Mapping(code, f"Simulated {graph.nodes[node].name}", "related", graph.nodes[node].id) for code, node in links
    ]

    folder.mkdir(parents=True, exist_ok=True)
    write_mappings(folder / "codes.sssom.tsv", mappings)
    write_events(folder / f"events.{format}", population, simulate(population, patients, seed))


def _require_at_least(least: int, **numbers: int) -> None:
    for name, number in numbers.items():
        if number < least:
            raise InputError(f"Cannot simulate with {name} = {number}.", f"Give {least} or more.")
