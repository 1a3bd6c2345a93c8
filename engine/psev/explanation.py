"""How much each entry point adds to one node's score."""

import math
from dataclasses import dataclass

import numpy as np

from psev.core.arrays import Floats, Ints
from psev.engine.psev.scores import Standard
from psev.engine.psev.vectors import mixing_weights
from psev.engine.walk.adjacency import Adjacency

PAPER_RESTART = 0.33
PAPER_TOP_FRACTION = 0.001


@dataclass(frozen=True, eq=False)
class Split:
    """A node's value in a cohort's PSEV and in the population's, by entry point."""

    cohort: Floats  # (entry points,) sums to the value in the cohort's PSEV
    population: Floats  # (entry points,) sums to the value in the population's

    @classmethod
    def of(cls, restart: Floats, population_restart: Floats, reach: Floats, basis_sums: Floats) -> "Split":
        """`reach` is the node's column of the basis. The split is exact, since a PSEV is linear in its weights."""
        return cls(*(mixing_weights(each, basis_sums) * reach for each in (restart, population_restart)))

    @property
    def shares(self) -> Floats:
        return self.cohort - self.population


def paper_contributions(
    restarts: Floats, cohort: int, adjacency: Adjacency, node_type: Ints, entry_points: Ints, target: int
) -> Floats:
    """Each entry point's z-scored restart weight, times what a walk from it with β = 0.33 leaves on the target."""
    from psev.engine.walk.solver import solve_basis  # Slow to import, and only this variant solves at query time.

    (walk,) = solve_basis(adjacency, node_type, np.array([target]), PAPER_RESTART)
    # By symmetry B[s, t] degree(s) = B[t, s] degree(t), so one walk from the target serves them all.
    degree = adjacency.degree
    reach = walk[entry_points] * degree[target] / np.maximum(degree[entry_points], 1)
    if degree[target] == 0:
        reach = (entry_points == target).astype(float)
    contributions: Floats = Standard.of(restarts).z(restarts[cohort]) * reach
    return contributions


def paper_count(entry_points: int) -> int:
    """How many entry points the paper's variant names."""
    return math.ceil(PAPER_TOP_FRACTION * entry_points)
