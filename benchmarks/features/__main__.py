"""Times everything, and prints the list, the worst first."""

import argparse
import json
import os
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import features
from benchmarks.cohorts import igraph_solve
from benchmarks.common import hetionet_with_extra_edges, timed
from benchmarks.features import limits
from benchmarks.features.catalogue import FEATURES, Feature, Pick
from benchmarks.features.interfaces import ask_neo4j, run_command, send
from benchmarks.features.limits import Limit
from benchmarks.scale import ENTRY_POINTS, PATIENTS, settings_for, write_graph, write_old_and_new
from benchmarks.serving import get, server
from psev import PsevError, Workspace
from psev.app.demo import write_demo
from psev.core.settings import Environment
from tests.neo4j.server import PASSWORD, Server

DATA = ("example", "nhds", "nhanes", "simulated")
_PICKS = 40
_SECONDS_EACH = 1.5


class Timing(NamedTuple):
    feature: str
    interface: str
    seconds: float
    limit: Limit

    @property
    def of_limit(self) -> float:
        return self.seconds / self.limit.seconds


def median_of(work: Callable[[Pick], object], picks: list[Pick], least: int) -> float:
    """Each time about another pick, for as long as that is quick."""
    times: list[float] = []
    for pick in picks:
        times.append(timed(partial(work, pick))[0])
        if len(times) >= least and sum(times) > _SECONDS_EACH:
            break
    return statistics.median(times)


def picks_of(workspace: Workspace, rng: random.Random) -> list[Pick]:
    """Common diseases, each with one of its top genes."""
    diseases, picks = workspace.entry_points(type="Disease", limit=_PICKS).items, []
    for number, disease in enumerate(rng.sample(diseases, len(diseases))):
        gene = rng.choice(workspace.rank(disease.id, type="Gene").items)
        other = rng.choice([each.id for each in diseases if each.id != disease.id])
        people, scratch = rng.sample(workspace.run.records.ids, 1000), workspace.path / f"scratch-{number}"
        scratch.with_suffix(".json").write_text(json.dumps({"people": people}))
        picks.append(Pick(disease.id, disease.name, other, gene.id, gene.name, disease.codes[0], people, str(scratch)))
    return picks


def time_feature(feature: Feature, ways: dict[str, Callable], picks: list[Pick]) -> Iterator[tuple[str, float]]:
    """Python goes first, and finds the picks that the data allow. Its first call is not counted, unless it is a job."""
    times, allowed = [], []
    for pick in picks:
        with suppress(PsevError):
            times.append(timed(partial(ways["Python"], pick))[0])
            allowed.append(pick)
        if sum(times) > _SECONDS_EACH and len(times) > (0 if feature.is_job else 3):
            break
    if not allowed:
        return
    yield "Python", statistics.median(times[1:] or times)
    if "command" in ways and feature.command:
        yield "command", median_of(ways["command"], allowed[:5], 3)
    for interface in ("REST",) * bool(feature.route) + ("Neo4j",) * bool(feature.cypher and "Neo4j" in ways):
        if not feature.is_job:
            ways[interface](allowed[0])
        yield interface, median_of(ways[interface], allowed[1:] or allowed, 3)


def time_queries(name: str, folder: Path, neo4j: Server | None, seed: int) -> Iterator[Timing]:
    workspace = Workspace(folder)
    picks = picks_of(workspace, random.Random(seed))
    igraph = None
    if name == "simulated":
        solve = igraph_solve(workspace)
        igraph = statistics.median(timed(solve)[0] for _ in range(5))
    with ExitStack() as stack:
        started = time.perf_counter()
        connection = stack.enter_context(server(folder))
        get(connection, "/readyz")
        yield Timing("serve, until ready", "command", time.perf_counter() - started, limits.SERVER_START)
        driver = neo4j and stack.enter_context(neo4j.driver())
        for feature in FEATURES:
            ways = {
                "Python": partial(feature.python, workspace),
                "command": partial(run_command, feature.command, folder),
                "REST": partial(send, connection, workspace.analyst_key(), feature),
            } | ({"Neo4j": partial(ask_neo4j, driver, feature)} if driver else {})
            for interface, seconds in time_feature(feature, ways, picks):
                is_paced = name == "nhds" and interface == "REST"
                healthz = median_of(lambda _: get(connection, "/healthz"), picks, 1) if is_paced else None
                limit = limits.limit_of(feature.name, interface, feature.is_job, healthz=healthz, igraph=igraph)
                yield Timing(feature.name, interface, seconds, limit)
                connection.close()  # The server would drop it while it is idle. The next request opens another.


def time_command(line: str, folder: Path, limit: Limit, feature: str = "", interface: str = "command") -> Timing:
    return Timing(feature or line, interface, timed(partial(run_command, line, folder))[0], limit)


def time_simulated(folder: Path, seed: int) -> Iterator[Timing]:
    """Leaves the settings for every model, and nothing loaded or built to reuse."""
    graph = hetionet_with_extra_edges()
    write_old_and_new(graph, folder, PATIENTS, ENTRY_POINTS, seed)
    write_graph(graph, folder, 1)
    (folder / "psev.toml").write_text(settings_for(["old"]))
    whole = time_command("recompute", folder, limits.BUILD, "recompute, PSEVs alone")
    yield whole
    (folder / "psev.toml").write_text(settings_for(["old", "new"]))
    share = limits.SHARE_FOR_NEW_PATIENTS
    yield time_command(
        "recompute", folder, Limit(share * whole.seconds, f"{share} whole"), "recompute, 1% new patients"
    )
    shutil.rmtree(folder / ".psev")
    catalog = json.dumps(str(next((Environment().sources / "gwas").glob("*2015*"))))
    (folder / "psev.toml").write_text(settings_for(["events"], f"gwas = {{ path = {catalog} }}"))


def time_data(name: str, folder: Path, seed: int, with_neo4j: bool) -> Iterator[Timing]:
    if name == "simulated":
        yield from time_simulated(folder, seed)
    else:
        write_demo(name, folder)
    yield time_command("load", folder, limits.BUILD)
    yield time_command("build", folder, limits.BUILD)
    yield time_command("recompute", folder, limits.QUICK, "recompute, unchanged")
    if not with_neo4j:
        yield from time_queries(name, folder, None, seed)
        return
    with Server(folder.with_name(f"{name}-neo4j")) as neo4j:
        with (folder / "psev.toml").open("a") as settings:
            settings.write(f'\n[neo4j]\nuri = "{neo4j.start().uri}"\n')
        yield time_command("load", folder, limits.BUILD, interface="Neo4j")
        yield time_command("build", folder, limits.BUILD, interface="Neo4j")
        yield from time_queries(name, folder, neo4j, seed)


def report(timings: list[tuple[str, Timing]]) -> None:
    print(f"{'Feature':<28}{'Interface':<10}{'Data':<11}{'Time':>12}{'Of limit':>10}  Limit")
    for name, each in sorted(timings, key=lambda row: -row[1].of_limit):
        figures = f"{1000 * each.seconds:9,.1f} ms{each.of_limit:10.2f}  {each.limit.why}"
        print(f"{each.feature:<28}{each.interface:<10}{name:<11}{figures}")
    print(f"{sum(each.of_limit > 1 for _, each in timings)} of {len(timings)} are over their limit.")


def main() -> None:
    parser = argparse.ArgumentParser(description=features.__doc__)
    parser.add_argument("--data", nargs="+", choices=DATA, default=DATA)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--neo4j", action=argparse.BooleanOptionalAction, default=True, help="needs Java and Maven")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        kernels = scratch / "kernels"
        os.environ |= {"NUMBA_CACHE_DIR": str(kernels), "PSEV_NEO4J_PASSWORD": PASSWORD}
        first = time_command("demo --no-serve", scratch, limits.BUILD, "demo, with compiling")
        compiled = set(kernels.rglob("*.nbc"))
        help = statistics.median(time_command("--help", scratch, limits.INSTANT).seconds for _ in range(9))
        again = time_command("demo --no-serve --workspace again", scratch, limits.JOB, "demo")
        timings = [("example", each) for each in (first, again, Timing("--help", "command", help, limits.INSTANT))]
        for name in options.data:
            timings += [(name, each) for each in time_data(name, scratch / name, options.seed, options.neo4j)]
        later = sorted(path.name.partition("-")[0] for path in set(kernels.rglob("*.nbc")) - compiled)

    report(timings)
    print(f"Compiled after the first demo: {', '.join(later) or 'nothing'}.")


if __name__ == "__main__":
    main()
