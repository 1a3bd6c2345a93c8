"""What a new run must pass before it becomes current."""

from typing import NamedTuple

import numpy as np

from psev.app.storage.files import map_array
from psev.app.storage.run import Run
from psev.core.errors import PsevError
from psev.core.privacy import about_count
from psev.engine.threads import spans

# A domain with fewer rows, or a smaller share of them, comes and goes by chance.
_FEWEST_ROWS, _SMALLEST_SHARE = 100, 0.01
_SUM_TOLERANCE = 1e-4
_NUMBERS_AT_A_TIME = 2**22


class RefusedError(PsevError):
    """A new run failed a check, and was not kept."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"The new run was refused, and the current one stays. {cause}", remedy)


class Totals(NamedTuple):
    """Exact, so they stay in a run's private folder. Rows are diagnoses, drugs and abnormal results."""

    patients: int
    rows: int
    mapped_rows: int
    rows_by_domain: dict[str, int]

    @property
    def mapped_share(self) -> float:
        return self.mapped_rows / max(self.rows, 1)


def check_totals(new: Totals, current: Totals, max_drop: float, min_patients: int) -> None:
    fell, causes = f"fell by more than {max_drop:.0%}", []
    counts = {"patients": (current.patients, new.patients), "rows": (current.rows, new.rows)}
    # A whole table can go missing while the totals hold.
    for domain, rows in current.rows_by_domain.items():
        if max(_FEWEST_ROWS, _SMALLEST_SHARE * current.rows) <= rows < current.rows:
            counts[f"{domain} rows"] = rows, new.rows_by_domain.get(domain, 0)
    for name, (was, now) in counts.items():
        if now < (1 - max_drop) * was:
            figures = (about_count(count, min_patients) for count in (was, now))
            causes.append(f"The number of {name} {fell}, from {' to '.join(figures)}.")
    if new.mapped_share < (1 - max_drop) * current.mapped_share:
        causes.append(f"The share of rows that reach a node {fell}.")
    if causes:
        remedy = "See whether the extract is whole and its mapping right. If the drop is meant, add --allow-drop."
        raise RefusedError(" ".join(causes), remedy)


def check_numbers(run: Run) -> None:
    remedy = "Run `psev recompute --force`, which takes nothing from earlier runs."
    for path in sorted(run.folder.glob("*/*.npy")):
        numbers = map_array(path).ravel("K")
        if numbers.dtype.kind == "f" and not all(
            np.isfinite(numbers[span]).all() for span in spans(len(numbers), _NUMBERS_AT_A_TIME)
        ):
            raise RefusedError(f"{path.relative_to(run.folder)} holds a number that is not finite.", remedy)
    if not all(abs(vector.sum() - 1) <= _SUM_TOLERANCE for vector in run.psevs.values):
        raise RefusedError("A PSEV does not sum to 1.", remedy)
