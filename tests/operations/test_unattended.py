"""A few of each of the faults and the load that the benchmarks give at full size."""

import json
import re
import statistics

import pytest

from benchmarks.faults import Nights, kill_at_random, run_out_of_room
from benchmarks.load import beside_heavy_queries, served, through_recomputes


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    return Nights(tmp_path_factory.mktemp("nights"), keep=2)


def test_a_kill_in_any_phase_leaves_a_right_run(nights):
    assert {phase for phase, _ in kill_at_random(nights, 3)} == {"load", "build", "publish"}


@pytest.mark.parametrize(("phase", "room"), [("load", 0), ("build", 30_000)])
def test_so_does_a_write_that_fails(nights, phase, room):
    # The second is how NumPy tells of a short write.
    assert re.search(r"File too large|requested and \d+ written", run_out_of_room(nights, phase, room))


def test_no_reply_fails_or_is_mixed_while_runs_change_and_heavy_queries_starve_no_light_one(nights):
    with served(nights.workspace.path) as server:
        verdicts, footprints = through_recomputes(nights, server, recomputes=2, clients=4)
        _, light, heavy = beside_heavy_queries(server, seconds=1, people=50_000)
    assert (verdicts["failed"], verdicts["mixed"]) == (0, 0)
    assert verdicts["right"] > 100
    assert footprints[-1][0] < 1.2 * footprints[0][0]
    assert {status for _, status, _ in light.seen + heavy.seen} == {200}
    assert statistics.median(light.seconds) < statistics.median(heavy.seconds) / 10
    _, *lines = (nights.workspace.path / "server.log").read_text().splitlines()
    assert sum(json.loads(line)["event"] == "serving" for line in lines) == 4
