"""The moments of a comparison that the build did not prepare. They take a pass over its patients for every node."""

import hashlib
from threading import Lock

from scipy.sparse import csr_array

from psev.app.queries.remembered import once_per_run
from psev.app.storage.run import Run
from psev.engine.cohorts.comparison import Moments
from psev.engine.cohorts.strata import Strata
from psev.engine.threads import usable_cores

# Another page, order or figure of the same comparison needs the same ones. Each takes up to 85 MB on Hetionet.
_KEPT = 2


def own_moments(run: Run, has: csr_array, left_out: tuple[int, ...], strata: Strata, nodes: slice) -> Moments:
    """`left_out` are the entry points that `has` lacks."""
    from psev.engine.cohorts.signatures import moments  # numba is slow to import.

    digest = hashlib.sha256(b"".join(each.tobytes() for each in (strata.people, strata.stratum, strata.group)))
    key, (recent, turn) = (digest.digest(), left_out, nodes.start, nodes.stop), _recent(run)
    # One pass uses every core, so a second loses nothing by waiting, and may find its answer.
    with turn:
        found = recent.pop(key) if key in recent else moments(has, strata, run.psevs.basis[:, nodes], usable_cores())
        recent[key] = found
        if len(recent) > _KEPT:
            del recent[next(iter(recent))]
    return found


@once_per_run
def _recent(run: Run) -> "tuple[dict[object, Moments], Lock]":
    return {}, Lock()
