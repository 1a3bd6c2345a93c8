"""Seeded, made-up patients whose records follow a knowledge graph."""

from psev.engine.simulation.invention import invent_population
from psev.engine.simulation.patients import Events, simulate
from psev.engine.simulation.population import Condition, Lab, Population
from psev.engine.simulation.structure import comorbidity, consequences

__all__ = [
    "Condition",
    "Events",
    "Lab",
    "Population",
    "comorbidity",
    "consequences",
    "invent_population",
    "simulate",
]
