"""How soon the server is ready on NHDS, and how long its queries take beside /healthz.

One client on one connection asks each kind of query in turn, about different nodes every time.
The client is the standard library's: a heavier one would add the same to every time and flatter the ratios.
"""

import http.client
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.common import nhds_workspace, timed
from psev import Workspace

ROUNDS = 1000
STARTS = 5


@contextmanager
def server(folder: Path) -> Iterator[http.client.HTTPConnection]:
    command = [sys.executable, "-m", "psev", "serve", "--port", "0", "--workspace", str(folder)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            (port,) = re.findall(r"127\.0\.0\.1:(\d+)", process.stderr.readline())
            yield http.client.HTTPConnection("127.0.0.1", int(port))
        finally:
            process.terminate()


def get(connection: http.client.HTTPConnection, url: str) -> None:
    connection.request("GET", url)
    response = connection.getresponse()
    body = response.read()
    assert response.status == 200, body


def queries(workspace: Workspace) -> Iterator[dict[str, str]]:
    """An entry point, and as targets one of its top genes and any gene with an edge."""
    rng = random.Random(7)
    entry_points = [each.id for each in workspace.entry_points(limit=25_000).items]
    genes = [each.id for each in workspace.nodes(type="Gene", limit=25_000).items if each.degree]
    for _ in range(ROUNDS):
        one, two, three, four, five, six = rng.sample(entry_points, 6)
        top = [rng.choice(workspace.rank(each, type="Gene").items).id for each in (four, six)]
        yield {
            "/healthz": "/healthz",
            "top 50 genes": f"/v1/psev/{one}?type=Gene&limit=50",
            "top 50 of any type": f"/v1/psev/{two}?limit=50",
            "50 neighbours": f"/v1/similar/{three}?type=Disease&limit=50",
            "paths to a top gene": f"/v1/paths?source={four}&target={top[0]}",
            "paths to any gene": f"/v1/paths?source={five}&target={rng.choice(genes)}",
            "explanation": f"/v1/explain?source={six}&target={top[1]}",
        }


def measure(workspace: Workspace) -> None:
    rounds = list(queries(workspace))
    ready, answering = [], []
    for _ in range(STARTS):
        started = time.perf_counter()
        with server(workspace.path) as connection:
            get(connection, "/readyz")
            ready.append(time.perf_counter() - started)
            for url in rounds[0].values():
                get(connection, url)
            answering.append(time.perf_counter() - started)
    print(f"From start to /readyz: {statistics.median(ready):.2f} s (median of {STARTS})")
    print(f"From start to one reply of every kind: {statistics.median(answering):.2f} s")

    times: dict[str, list[float]] = {name: [] for name in rounds[0]}
    order = random.Random(8)
    with server(workspace.path) as connection:
        for urls in rounds:
            for name, url in order.sample(list(urls.items()), len(urls)):
                times[name].append(timed(lambda url=url: get(connection, url))[0])
    health = statistics.median(times["/healthz"])
    print(f"{'':<22}{'median':>10}{'ratio':>7}{'95th':>10}")
    for name, seconds in times.items():
        median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
        print(f"{name:<22}{1000 * median:7.2f} ms{median / health:6.1f}x{1000 * slow:7.2f} ms")


if __name__ == "__main__":
    with nhds_workspace() as built:
        measure(built)
