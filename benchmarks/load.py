"""Constant load on a server while its runs are recomputed and rolled back; and light queries beside heavy ones."""

import argparse
import http.client
import json
import os
import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path

from benchmarks.faults import COHORT, PSEV, Nights

KEY = "analyst"
Query = tuple[str, bytes | None]  # a URL, and the body if it is posted
LIGHT: list[Query] = [
    ("/v1/psev/DOID:9352?type=Gene", None),
    ("/v1/similar/DOID:9352", None),
    ("/v1/explain?source=DOID:9352&target=FTO", None),
    ("/v1/psev/asthma/vector", None),
    ("/v1/entry-points", None),
    ("/v1/coverage", None),
]
MIXED = [*LIGHT, ("/v1/cohorts/psev", json.dumps({"cohort": COHORT}).encode())]


@dataclass
class Replies:
    seconds: list[float] = field(default_factory=list)
    seen: Counter[tuple[Query, int, bytes]] = field(default_factory=Counter)
    """Each query with a status and a body that it got."""


class Served:
    def __init__(self, process: subprocess.Popen, port: int) -> None:
        self.process, self.port = process, port

    def connect(self) -> closing[http.client.HTTPConnection]:
        return closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120))

    def ask(self, query: Query) -> bytes:
        with self.connect() as connection:
            status, body = _ask(connection, query)
        assert status in (200, 202), body
        return body

    def footprint(self) -> tuple[float, int]:
        """Resident MiB, and open files."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        files = len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024, files

    @contextmanager
    def under_load(self, clients: int, queries: Sequence[Query]) -> Iterator[Replies]:
        """The replies are there once the block has ended. A broken connection raises its error then."""
        replies, ended = Replies(), threading.Event()

        def keep_asking(first: int) -> Counter:
            seen: Counter = Counter()
            with self.connect() as connection:
                for query in islice(cycle(queries), first, None):
                    started = time.perf_counter()
                    seen[query, *_ask(connection, query)] += 1
                    replies.seconds.append(time.perf_counter() - started)
                    if ended.is_set():
                        break
            return seen

        with ThreadPoolExecutor(clients) as pool:
            asking = pool.map(keep_asking, range(clients))
            try:
                yield replies
            finally:
                ended.set()
            replies.seen = sum(asking, Counter())


def _ask(connection: http.client.HTTPConnection, query: Query) -> tuple[int, bytes]:
    url, body = query
    headers = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}
    connection.request("GET" if body is None else "POST", url, body, headers)
    reply = connection.getresponse()
    return reply.status, reply.read()


@contextmanager
def served(folder: Path, *options: str) -> Iterator[Served]:
    """Its log is `server.log` in the workspace."""
    command, log = [*PSEV, "serve", "--port", "0", *options], folder / "server.log"
    environment = os.environ | {"PSEV_ANALYST_KEY": KEY}
    with log.open("w") as file, subprocess.Popen(command, cwd=folder, env=environment, stderr=file) as process:
        try:
            while not (link := re.search(r"http://\S+:(\d+)/", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield Served(process, int(link[1]))
        finally:
            process.terminate()


def through_recomputes(nights: Nights, server: Served, recomputes: int, clients: int) -> tuple[Counter[str], list]:
    """How many replies were right, failed and mixed; and the server's footprint after each change of run."""
    from fastapi.testclient import TestClient

    from psev.api.access import Access
    from psev.api.server import create_app

    right = {}
    for version, fresh in enumerate(nights.fresh):
        headers = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}
        client = TestClient(create_app(fresh, Access(KEY)), "http://127.0.0.1", headers=headers)
        for url, body in MIXED:
            reply = client.request("POST" if body else "GET", url, content=body)
            right[version, url] = reply.raise_for_status().content.replace(fresh.run.id.encode(), b"")

    version_of, footprints = {nights.workspace.layout.current_run(): nights.version}, []
    with server.under_load(clients, MIXED) as replies:
        for _ in range(recomputes):
            nights.drop_next()
            status = json.loads(server.ask(("/v1/runs", b"")))
            while status["state"] == "running":
                time.sleep(0.2)
                status = json.loads(server.ask(("/v1/runs/recompute", None)))
            assert status["state"] == "built", status
            version_of[status["run"]] = nights.version
            time.sleep(1)
            footprints.append(server.footprint())
        subprocess.run([*PSEV, "runs", "rollback"], cwd=nights.workspace.path, check=True, capture_output=True)
        assert json.loads(server.ask(LIGHT[0]))["run"] == list(version_of)[-2]
        time.sleep(1)
        footprints.append(server.footprint())

    verdicts, runs = Counter(right=0, failed=0, mixed=0), set()
    for ((url, _), code, body), count in replies.seen.items():
        if code != 200:
            verdicts["failed"] += count
            continue
        runs.add(run := json.loads(body)["run"])
        verdicts["right" if body.replace(run.encode(), b"") == right[version_of[run], url] else "mixed"] += count
    assert runs == set(version_of)
    return verdicts, footprints


def beside_heavy_queries(server: Served, seconds: float, people: int) -> tuple[Replies, Replies, Replies]:
    """One client's light queries alone; the same while 16 others post long lists of people; and those."""
    heavy = "/v1/cohorts/psev", json.dumps({"cohort": {"people": list(range(0, 2 * people, 2))}}).encode()
    server.ask(heavy)
    with server.under_load(1, LIGHT) as alone:
        time.sleep(seconds / 4)
    with server.under_load(16, [heavy]) as heavies, server.under_load(1, LIGHT) as beside:
        time.sleep(seconds)
    return alone, beside, heavies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recomputes", type=int, default=10)
    with tempfile.TemporaryDirectory() as name:
        recomputes, nights = parser.parse_args().recomputes, Nights(Path(name), keep=2)
        with served(nights.workspace.path) as server:
            verdicts, footprints = through_recomputes(nights, server, recomputes, clients=32)
            print(f"Replies to 32 clients, through {recomputes} recomputes and a rollback: {dict(verdicts)}")
            print("The server's resident MiB after each:", *(f"{mib:.0f}" for mib, _ in footprints))
            print("Its open files:", *(files for _, files in footprints))
            names = "Light queries alone", "Light queries beside 16 heavy clients", "Heavy queries of 500,000 ids"
            for name, replies in zip(names, beside_heavy_queries(server, 15, 500_000), strict=True):
                percentiles = statistics.quantiles(replies.seconds, n=100, method="inclusive")
                failed = sum(count for (_, status, _), count in replies.seen.items() if status != 200)
                print(
                    f"{name}: {len(replies.seconds):,} replies, {failed} failed;",
                    f"median {1000 * percentiles[49]:.1f} ms, 99th percentile {1000 * percentiles[98]:.1f} ms",
                )


if __name__ == "__main__":
    main()
