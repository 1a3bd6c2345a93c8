"""Lab results with planted dependencies and one planted marker, for judging the marker networks."""

from typing import NamedTuple

import numpy as np

from psev.core.arrays import Bools, Floats

MISSING_SHARE = 0.3
_MEASUREMENTS_PER_CAUSE = 60  # A small network has no room for two causes of each.
_DRIVEN_SHARE = 0.3
_RAREST, _COMMONEST = 0.005, 0.05  # the share of the controls beyond one end of a range


class PlantedLabs(NamedTuple):
    values: Floats  # (people, measurements) NaN where missing
    is_case: Bools
    low: Floats  # (measurements,)
    high: Floats
    shared: Bools  # (measurements, measurements) true from a cause to its effect, in everybody
    of_cases: Bools  # the same in cases alone: from the marker, which is tied to nothing in controls
    marker: int


def plant_labs(cases: int, controls: int, measurements: int, seed: int) -> PlantedLabs:
    random = np.random.default_rng([seed, 3])
    is_case = random.permutation(cases + controls) < cases
    marker, *others = random.permutation(measurements).tolist()
    effects = random.uniform(0.3, 0.6, (measurements, measurements)) * random.choice([-1, 1], (measurements,) * 2)
    shared, of_cases = np.zeros((2, measurements, measurements), bool)
    of_cases[marker, random.choice(others, round(_DRIVEN_SHARE * measurements), replace=False)] = True

    causes = 1 + measurements // _MEASUREMENTS_PER_CAUSE
    scores = random.standard_normal((len(is_case), measurements))
    scores[is_case, marker] += 1
    for place, each in enumerate(others):
        shared[random.permutation(others[:place])[:causes].astype(int), each] = True
        scores[:, each] += scores @ (effects * shared)[:, each] + is_case * (scores @ (effects * of_cases)[:, each])
        scores[:, each] /= scores[~is_case, each].std()

    values = np.exp(0.2 * scores) * 10 ** random.uniform(0, 2, measurements)
    tails = random.uniform(_RAREST, _COMMONEST, (measurements, 2))
    ends = [np.quantile(values[~is_case, each], [low, 1 - high]) for each, (low, high) in enumerate(tails)]
    values[random.random(values.shape) < MISSING_SHARE] = np.nan
    low, high = np.transpose(ends)
    return PlantedLabs(values, is_case, low, high, shared, of_cases, marker)
