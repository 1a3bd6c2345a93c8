"""How long each thing may take, and why."""

from typing import NamedTuple


class Limit(NamedTuple):
    seconds: float
    why: str


INSTANT, QUICK, JOB, BUILD = (Limit(seconds, f"{seconds:g} s") for seconds in (0.1, 1, 10, 60))
SERVER_START = Limit(3, "3 s")

# Over REST on NHDS.
TIMES_HEALTHZ = {"rank": 3, "similar": 3, "paths": 3, "explain": 20}
# At the paper's size. The peer would need one solve for each cohort, group of a trend, or patient.
SOLVES_OF_IGRAPH = {"cohort, top genes": 0.1, "cohort": 0.2, "cohort, versus": 1, "trend": 2, "1,000 signatures": 1}
SHARE_FOR_NEW_PATIENTS = 0.2


def limit_of(feature: str, interface: str, is_job: bool, *, healthz: float | None, igraph: float | None) -> Limit:
    if interface == "command":
        return JOB if is_job else QUICK
    if healthz and interface == "REST" and feature in TIMES_HEALTHZ:
        return Limit(TIMES_HEALTHZ[feature] * healthz, f"{TIMES_HEALTHZ[feature]} /healthz")
    if igraph and feature in SOLVES_OF_IGRAPH:
        return Limit(SOLVES_OF_IGRAPH[feature] * igraph, f"{SOLVES_OF_IGRAPH[feature]:g} igraph")
    return JOB if is_job else INSTANT
