"""New cohorts over REST, and signatures, beside one personalised PageRank of igraph.

300,000 simulated patients with 3,000 entry points, on Hetionet with its extra edges. No cohort is asked for twice.
"""

import http.client
import json
import random
import statistics
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import igraph
import numpy as np

from benchmarks.common import EXTRA_EDGES_FILE, hetionet_with_extra_edges, timed
from benchmarks.serving import server
from psev import SignatureTransformer, Workspace
from psev.app.example import write_simulated
from psev.core.codes import BMI
from psev.core.settings import SETTINGS_FILE, Environment
from psev.loaders.graph.hetionet import EDGES_FILE

PATIENTS = 300_000
ENTRY_POINTS = 3000
ROUNDS = 30
_SETTINGS = """models = ["psev"]
graph = {{ edges = {edges} }}
ehr = {{ path = "events.parquet" }}
mapping = {{ files = "codes.sssom.tsv", builtin = false }}
"""


def simulated(folder: Path) -> Workspace:
    write_simulated(hetionet_with_extra_edges(), folder, patients=PATIENTS, entry_points=ENTRY_POINTS, seed=51)
    edges = [str(Environment().sources / name) for name in (EDGES_FILE, EXTRA_EDGES_FILE)]
    (folder / SETTINGS_FILE).write_text(_SETTINGS.format(edges=json.dumps(edges)), encoding="utf-8")
    workspace = Workspace(folder)
    workspace.build()
    return workspace


def cohorts(common: list[str]) -> Iterator[Any]:
    """In turn: one condition; and a condition with a BMI, an age and an exclusion."""
    rng = random.Random(9)
    while True:
        yield {"has": rng.choice(common)}
        one, other = rng.sample(common, 2)
        bounds = [{"value": BMI, "min": rng.uniform(20, 27)}, {"attribute": "age", "min": rng.randrange(20, 50)}]
        yield {"all": [{"has": one}, *bounds, {"not": {"has": other}}]}


def post(connection: http.client.HTTPConnection, key: str, route: str, body: Any) -> None:
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    connection.request("POST", route, json.dumps(body), headers)
    response = connection.getresponse()
    reply = response.read()
    assert response.status == 200, reply


def igraph_solve(workspace: Workspace) -> Callable[[], object]:
    """One personalised PageRank, of all patients."""
    run, adjacency = workspace.run, workspace.run.graph.adjacency
    owner = np.repeat(np.arange(len(adjacency.degree)), adjacency.degree)
    peer = igraph.Graph(len(adjacency.degree), np.c_[owner, adjacency.neighbours][owner < adjacency.neighbours])
    restart = np.zeros(len(adjacency.degree))
    restart[run.psevs.nodes] = run.psevs.population_restart
    return partial(peer.personalized_pagerank, damping=0.9, reset=restart.tolist())


def measure(workspace: Workspace) -> None:
    run, common = workspace.run, [each.id for each in workspace.entry_points(limit=200).items]
    new, solve, edges = cohorts(common), igraph_solve(workspace), len(run.graph.adjacency.neighbours) // 2
    print(f"{run.records.people:,} patients, {len(run.psevs.nodes):,} entry points, {edges:,} edges")

    rng, transformer = random.Random(10), SignatureTransformer(workspace).fit(run.records.ids[:1000])
    times: dict[str, list[float]] = {}
    with server(workspace.path) as connection:
        ask = partial(post, connection, workspace.analyst_key())
        for number in range(ROUNDS + 2):
            cohort, people = next(new), rng.sample(run.records.ids, 1000)
            genes = {"cohort": cohort, "type": "Gene"}
            kind = "four criteria" if "all" in cohort else "one condition"
            works = {
                "igraph": solve,
                f"top genes, {kind}": partial(ask, "/v1/cohorts/psev", genes | {"statistics": False}),
                f"with effect, p and q, {kind}": partial(ask, "/v1/cohorts/psev", genes),
                "against a second cohort": partial(
                    ask, "/v1/cohorts/psev", genes | {"versus": {"has": rng.choice(common)}}
                ),
                "1,000 signatures, z-scored": partial(transformer.transform, people),
                "1,000 signatures, to Parquet": partial(
                    workspace.signatures, workspace.path / f"{number}.parquet", cohort={"people": people}
                ),
            }
            for name, work in works.items():
                times.setdefault(name, []).append(timed(work)[0])
    medians = {name: statistics.median(seconds[1:]) for name, seconds in times.items()}
    for name, seconds in medians.items():
        print(f"{name:<40}{1000 * seconds:8.1f} ms{seconds / medians['igraph']:7.3f} of igraph")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(simulated(Path(scratch)))
