"""What the simulator is told about a population.

A finding is anything that a patient can have or take: a node of the graph, by its position, or,
past the last node, something that the graph lacks.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from scipy.sparse import csr_array

from psev.core.arrays import Floats, Ints


class Condition(NamedTuple):
    finding: int
    prevalence: float
    ageing: float
    """The correlation of its risk with age."""
    women: float
    """Their share of the cases."""


class Lab(NamedTuple):
    """A measurement with log-normal results."""

    code: str
    unit: str
    median: float
    spread: float
    """The standard deviation of a result's logarithm."""
    share: float
    """The share of visits at which it is made."""
    shifts: Mapping[int, float]
    """By finding, the number of standard deviations by which it moves the results."""
    low: float = math.nan
    high: float = math.nan


@dataclass(frozen=True, eq=False)
class Population:
    """A rate is the mean of a Poisson count, so a rate `r` reaches `1 - exp(-r)` of the patients."""

    conditions: list[Condition]
    comorbidity: Floats  # (conditions, conditions) correlations of risk, age aside
    consequences: csr_array  # (findings, findings) the rate at which a row leads to a column
    background: Floats  # (findings,) the rate at which each arises with no cause
    codes: list[str]
    code_finding: Ints  # (codes,) a finding's first code is its commonest; it may have none
    labs: list[Lab]  # the first is made at every first visit, so that nobody's record is empty
