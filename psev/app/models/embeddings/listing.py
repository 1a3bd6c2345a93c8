"""From a snapshot's events to files that list the diagnoses of each stay."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from psev.app.models.inputs import BuildInputs
from psev.app.storage.patients import reading_part
from psev.core.codes import domain_of
from psev.engine.embeddings.stays import Stays

# A visit's diagnoses go by position. Those of no visit make one list for each person, in which equal times tie.
_ENTRIES = """
    WITH entry AS (
        SELECT person, visit, number, min(if(visit IS NULL, epoch_us(time), position)) AS moment
        FROM events JOIN wanted USING (code) WHERE outcome = '' AND coalesce(age > 1, true) GROUP BY ALL),
    stay AS (
        SELECT person, visit, (dense_rank() OVER (ORDER BY person) - 1)::INT AS who,
            (row_number() OVER (ORDER BY person, visit))::INT AS stay
        FROM (SELECT DISTINCT person, visit FROM entry))
    SELECT who, stay, number, coalesce(moment, 9223372036854775807) AS moment
    FROM entry JOIN stay ON entry.person = stay.person AND entry.visit IS NOT DISTINCT FROM stay.visit
    ORDER BY stay, moment, number"""
_ALL_STAYS = "SELECT count(*) FROM (SELECT DISTINCT person, visit FROM events SEMI JOIN diagnoses USING (code))"


def diagnosis_codes(inputs: BuildInputs) -> list[str]:
    """A code of a system that psev does not know counts as a diagnosis, unless it is linked to a drug."""
    graph, book = inputs.run.graph, inputs.codes.whole

    def is_drug(code: str) -> bool:
        return any(graph.types[graph.position[id]] == "Compound" for id in book.nodes_of(code) if id in graph.position)

    domains = {code: domain_of(code) for code, outcome in inputs.codes.events if not outcome}
    return sorted(code for code, of in domains.items() if of == "diagnosis" or (of == "other" and not is_drug(code)))


def write_stays(part: Path, diagnoses: list[str], codes: list[str], folder: Path) -> tuple[Path, int]:
    """Returns the file, which numbers the `codes`, and how many of the part's stays have any diagnosis."""
    with reading_part(part, folder) as db:
        db.register("diagnoses", pa.table({"code": diagnoses}))
        db.register("wanted", pa.table({"code": codes, "number": np.arange(len(codes), dtype=np.int32)}))
        person, stay, code, moment = map(np.asarray, db.execute(_ENTRIES).fetchnumpy().values())
        recorded: int = db.execute(_ALL_STAYS).fetchall()[0][0]
    firsts, file = np.flatnonzero(np.diff(stay, prepend=0)), folder / f"{part.name}.npz"
    place = np.cumsum(moment != np.roll(moment, 1), dtype=np.int32)
    np.savez(file, **Stays(np.append(firsts, len(code)), person[firsts], code, place)._asdict())
    return file, recorded


def read_stays(file: Path) -> Stays:
    with np.load(file) as arrays:
        return Stays(**arrays)
