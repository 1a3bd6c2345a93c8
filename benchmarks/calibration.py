"""How often a cohort with nothing special about it reports any node at q < 0.05, on NHDS."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from benchmarks.common import nhds_workspace
from psev import Workspace
from psev.app.cohorts.groups import Association, Walkers
from psev.app.cohorts.selection import Selector
from psev.core.arrays import Ints
from psev.core.comparisons import ADJUSTMENTS, Adjustment

COHORTS = 200
SIZES = (20, 200, 2000)
SEED = 2027
Draw = Callable[[Generator], Ints]


def draws(workspace: Workspace) -> dict[str, Draw]:
    """Stays from a random range of age or of record size: a single value, a band, or all from there up."""
    records = workspace.run.records

    def draw(values: Any, widths: tuple[int, ...], size: int, random: Generator) -> Ints:
        while True:
            low = random.choice(np.unique(values[values >= 0]))
            eligible = np.flatnonzero((values >= low) & (values <= low + random.choice(widths)))
            if len(eligible) >= size:
                return random.choice(eligible, size, replace=False)

    by = {
        "chance": (np.zeros(records.people), (0,)),
        "age": (np.floor(records.age), (0, 3, 10, 100)),
        "record size": (records.record_size, (0, 2, 100)),
    }
    return {f"{name}, {size}": partial(draw, *how, size) for name, how in by.items() for size in SIZES}


def alarms(
    workspace: Workspace, draw: Draw, cohorts: int, seed: int, adjust: Sequence[Adjustment] = ADJUSTMENTS
) -> float:
    """Through the test behind `Workspace.cohort`, which spares making a reply of every node."""
    run, random, raised = workspace.run, np.random.default_rng(seed), 0
    walkers = Walkers(run, Selector(run), without_defining=False)
    pool = walkers.population.strata.people
    for _ in range(cohorts):
        is_member = np.isin(pool, draw(random)).astype(float)
        _, _, q = Association(walkers, pool, is_member, adjust, is_cohort=True).test(run.graph.span(None))
        raised += q.min() < 0.05
    return raised / cohorts


def main() -> None:
    with nhds_workspace() as workspace:
        print(f"{'drawn by, stays':<20}{'adjusted':>10}{'unadjusted (of 10)':>20}")
        for name, draw in draws(workspace).items():
            adjusted, plain = alarms(workspace, draw, COHORTS, SEED), alarms(workspace, draw, 10, SEED, adjust=[])
            print(f"{name:<20}{adjusted:>10.1%}{plain:>20.0%}", flush=True)


if __name__ == "__main__":
    main()
