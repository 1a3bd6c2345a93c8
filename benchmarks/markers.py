"""The marker networks on simulated labs: against a plain loop over `LinearSVR`, and against shuffled labels.

The penalty was chosen on seeds from 100 up, and these runs use those from 0.
"""

import argparse
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import average_precision_score
from sklearn.svm import LinearSVR

from benchmarks.common import timed
from psev import Workspace
from psev.app.cohorts.selection import Selector
from psev.app.demo import write_demo
from psev.core.arrays import Floats, Ints
from psev.core.settings import SETTINGS_FILE, read_settings
from psev.engine.markers.networks import LEVEL, analyse, network_weights
from psev.engine.markers.regression import Labs, cost
from psev.engine.markers.scores import edges_of, pairwise_ranks, ranks_of
from psev.engine.threads import usable_cores
from tests.markers.planted import PlantedLabs, plant_labs

PAPER = (3397, 8456, 113)  # cases, controls and measurements
SMALLER = ((1000, 2500, 30), (150, 2500, 30), (56, 2500, 30))


def classes_of(planted: PlantedLabs) -> Ints:
    return 1 + (planted.values > planted.high).astype(int) - (planted.values < planted.low)


def labs_of(planted: PlantedLabs) -> Labs:
    return Labs.of(planted.values, classes_of(planted), planted.is_case, 11)


def ours(planted: PlantedLabs, threads: int) -> Floats:
    return network_weights(labs_of(planted), threads)


def plain_loop(planted: PlantedLabs, **options: object) -> Floats:
    """The paper's recipe: one under-sample and one fit for each target."""
    values, classes, random = planted.values, classes_of(planted), np.random.default_rng(0)
    scores = np.nan_to_num((values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0))
    weights = np.zeros((3, values.shape[1], values.shape[1]))
    for network, group in enumerate((True, ~planted.is_case, planted.is_case)):
        for target in range(values.shape[1]):
            has_it = group & ~np.isnan(values[:, target])
            members = [np.flatnonzero(has_it & (classes[:, target] == each)) for each in set(classes[has_it, target])]
            rows = np.concatenate([random.choice(each, min(map(len, members)), replace=False) for each in members])
            others = np.arange(values.shape[1]) != target
            svr = LinearSVR(random_state=0, **options).fit(scores[rows][:, others], scores[rows, target])
            weights[network, others, target] = svr.coef_
    return weights


def recovery(planted: PlantedLabs, weights: Floats) -> list[float]:
    """Each network's share of its planted pairs, their mean average precision, and 1 if the marker alone is first."""
    edges, pairs = edges_of(weights), np.triu_indices(weights.shape[1], 1)
    truths = [planted.shared, planted.shared, planted.shared | planted.of_cases]
    found = [(each | each.T)[truth].mean() for each, truth in zip(edges, truths, strict=True)]
    precisions = [
        average_precision_score((truth | truth.T)[pairs], np.maximum(each, each.T)[pairs])
        for each, truth in zip(np.abs(weights), truths, strict=True)
    ]
    pr = pairwise_ranks(ranks_of(edges))
    return [*found, np.mean(precisions), float(np.count_nonzero(pr >= pr[planted.marker]) == 1)]


def against_loops(size: tuple[int, int, int], seeds: int) -> None:
    threads = usable_cores()
    methods = {
        f"psev, {threads} threads": partial(ours, threads=threads),
        "psev, 1 thread": partial(ours, threads=1),
        "plain loop": plain_loop,
        "plain loop with psev's loss and C": partial(
            plain_loop, C=cost(size[2]), loss="squared_epsilon_insensitive", dual=False
        ),
    }
    figures: dict[str, list[list[float]]] = {name: [] for name in methods}
    for seed in range(seeds):
        planted = plant_labs(*size, seed)
        runs = {name: timed(partial(method, planted)) for name, method in methods.items()}
        for name, (seconds, weights) in runs.items():
            figures[name].append([seconds, *recovery(planted, weights)])
        (_, first), (_, second), *_ = runs.values()
        print(f"Seed {seed}: the same weights with {threads} threads and with 1: {np.array_equal(first, second)}")
    means = {name: np.mean(rows, axis=0) for name, rows in figures.items()}
    print(f"\n{size[0]:,} cases, {size[1]:,} controls, {size[2]} measurements; means of {seeds} seeds")
    print("method | seconds | times psev's | found: everybody, controls, cases | average precision | marker first")
    for name, (seconds, *found, precision, marker) in means.items():
        times, shares = seconds / next(iter(means.values()))[0], ", ".join(f"{each:.1%}" for each in found)
        print(f"{name} | {seconds:.2f} | {times:.1f} | {shares} | {precision:.3f} | {marker * seeds:.0f} of {seeds}")
    seconds, analysis = timed(lambda: analyse(labs_of(planted), 99, 0, threads))
    print(
        f"With resamples and shuffles: {seconds:.1f} s. Marker's adjusted p: {analysis.chance.adjusted[planted.marker]}"
    )


def against_chance(size: tuple[int, int, int], seeds: int) -> None:
    counts = np.zeros(3, int)
    for seed in range(seeds):
        planted = plant_labs(*size, seed)
        shuffled = planted._replace(is_case=np.random.default_rng(seed).permutation(planted.is_case))
        real, null = (analyse(labs_of(each), 99, seed, usable_cores()) for each in (planted, shuffled))
        is_first = recovery(planted, real.weights)[-1] == 1
        counts += [is_first, real.chance.adjusted[planted.marker] < LEVEL, null.chance.adjusted.min() < LEVEL]
    print(f"{size[0]:,} | {size[1]:,} | {' | '.join(f'{count} of {seeds}' for count in counts)}")


def random_cases_in_nhanes(seeds: int) -> None:
    """The whole path on real results, with cases drawn from the demo's healthy controls."""
    with tempfile.TemporaryDirectory() as folder:
        write_demo("nhanes", Path(folder))
        settings = Path(folder, SETTINGS_FILE)
        settings.write_text('models = ["markers"]\n' + settings.read_text(encoding="utf-8"), encoding="utf-8")
        workspace = Workspace(folder)
        workspace.build()
        print({name: seconds for name, seconds in workspace.run.manifest["seconds"].items() if "Markers" in name})
        healthy = read_settings(workspace.path).markers.studies[0].controls
        people = np.array(workspace.run.records.ids)[Selector(workspace.run).select(healthy).members]
        for size in (56, 1000):
            draws = (np.random.default_rng(seed).choice(people, size, replace=False).tolist() for seed in range(seeds))
            studies = [workspace.markers(cases={"people": ids}, controls=healthy) for ids in draws]
            alarms = sum(any(item.significant for item in study.items) for study in studies)
            top = np.median([study.items[0].pr for study in studies])
            print(f"{size} random cases: anything significant in {alarms} of {seeds}; median of the top PR {top:g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="?", choices=["speed", "chance", "nhanes"], default="speed")
    parser.add_argument("--small", action="store_true", help="only to see that it runs")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)  # The plain loop's solver often stops at its limit.
    if arguments.what == "speed":
        against_loops(SMALLER[0] if arguments.small else PAPER, 1 if arguments.small else 3)
    elif arguments.what == "nhanes":
        random_cases_in_nhanes(1 if arguments.small else 20)
    else:
        print("cases | controls | marker first | marker significant | anything significant with shuffled labels")
        for size in SMALLER:
            against_chance(size, 1 if arguments.small else 20)


if __name__ == "__main__":
    main()
