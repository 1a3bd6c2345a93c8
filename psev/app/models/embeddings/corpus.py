"""The records as stays: lists of the diagnoses that are common enough, kept a part at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from operator import add
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from psev.app.models.embeddings.twins import find_twins
from psev.app.models.inputs import BuildInputs
from psev.app.storage.patients import parts_of, reading_part
from psev.core.arrays import Bools, Ints
from psev.core.codes import domain_of, lineage
from psev.core.errors import TooLittleDataError
from psev.engine.embeddings.counts import both_ways, count_codes, count_pairs
from psev.engine.embeddings.spaces import Family
from psev.engine.embeddings.stays import Stays
from psev.engine.embeddings.twins import Twins

MIN_STAYS = 100
MIN_CODES = 3
MAX_CODES = 40_000
Sum = TypeVar("Sum")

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


@dataclass(frozen=True, eq=False)
class Part:
    """Small enough to send to another machine, which reads the stays from the shared folder."""

    file: Path
    numbers: Ints  # from the file's numbers of codes to the corpus's, or -1
    people: Callable[[Ints], Bools] | None = None

    def stays(self) -> Stays:
        with np.load(self.file) as arrays:
            stays = Stays(**arrays).renumbered(self.numbers)
        return stays.where(self.people(stays.person)) if self.people else stays


@dataclass(frozen=True, eq=False)
class Corpus:
    """Every stay has two codes or more, and every code is in enough of those stays and people."""

    inputs: BuildInputs
    parts: list[Part]
    codes: list[str]  # ascending
    stays: Ints  # (codes,)
    size: int
    recorded: int
    """The stays that have any diagnosis."""

    @property
    def family(self) -> Family:
        return Family(np.unique([[*lineage(code)][-1] for code in self.codes], return_inverse=True)[1], self.stays)

    @cached_property
    def twins(self) -> Twins:
        return find_twins(self.codes, self.stays, self.inputs.codes.whole)

    def summed(self, stage: str, count: Callable[[Stays], Sum]) -> Sum:
        return reduce(add, self.inputs.over_parts(stage, partial(_counted, count), self.parts))

    def counts(self, window: int) -> csr_array:
        """C, shared among twins."""
        pairs = self.summed("Counting pairs", partial(count_pairs, codes=len(self.codes), window=window))
        return self.twins.mixed(both_ways(pairs), self.stays)

    def each_part(self, most: int | None = None) -> Iterator[Stays]:
        """Of each part only its first stays, if all would come to more than `most`."""
        for part in self.parts:
            stays = part.stays()
            yield stays.where(np.arange(stays.size) < stays.size * most / self.size) if most else stays

    def of_people(self, chosen: Callable[[Ints], Bools]) -> "Corpus":
        """With the same codes. People are chosen by their numbers within a part."""
        return replace(self, parts=[replace(part, people=chosen) for part in self.parts])._tallied()[0]

    def _tallied(self) -> tuple["Corpus", Ints]:
        """With its stays counted; and the people who have each code."""
        stays, people, size = self.summed("Counting diagnoses", partial(_tally, codes=len(self.codes)))
        return replace(self, stays=stays, size=int(size[0])), people

    def _without_rare_codes(self, min_count: int) -> "Corpus":
        """A code that goes can leave another alone in a stay, which then no longer counts for it."""
        corpus = self
        while True:
            _check_codes(len(corpus.codes), self.inputs.min_patients, min_count)
            corpus, people = corpus._tallied()
            kept = (people >= self.inputs.min_patients) & (corpus.stays >= min_count)
            if kept.all() or corpus.size < MIN_STAYS:
                return corpus
            numbers = np.append(np.where(kept, kept.cumsum() - 1, -1), -1)
            parts = [replace(part, numbers=numbers[part.numbers]) for part in corpus.parts]
            corpus = replace(corpus, parts=parts, codes=[corpus.codes[code] for code in np.flatnonzero(kept)])


@contextmanager
def reading_corpus(inputs: BuildInputs, min_count: int | None = None) -> Iterator[Corpus]:
    """`min_count` is that of the settings unless it is given."""
    diagnoses, min_count = _diagnoses(inputs), min_count or inputs.settings.embeddings.min_count
    codes = [code for code in diagnoses if inputs.codes.patients[code] >= inputs.min_patients]
    _check_codes(len(codes), inputs.min_patients, min_count)
    with TemporaryDirectory(dir=inputs.scratch) as folder:
        sources = parts_of(inputs.snapshot)
        work = partial(write_stays, diagnoses=diagnoses, codes=codes, folder=Path(folder))
        recorded = sum(inputs.over_parts("Listing each stay's diagnoses", work, sources))
        parts = [Part(_file_of(source, Path(folder)), np.arange(len(codes))) for source in sources]
        corpus = Corpus(inputs, parts, codes, np.zeros(0, np.int64), 0, recorded)._without_rare_codes(min_count)
        if corpus.size < MIN_STAYS:
            raise TooLittleDataError(
                f"Too few stays: fewer than {MIN_STAYS} have two common diagnoses, in patients older than one year.",
                "Load more records. If each visit has one diagnosis, leave out the visit column.",
            )
        if len(corpus.codes) > MAX_CODES:
            raise TooLittleDataError(
                f"The records have {len(corpus.codes):,} common diagnosis codes, and the limit is {MAX_CODES:,}.",
                "Raise min_count under [embeddings].",
            )
        yield corpus


def write_stays(part: Path, diagnoses: list[str], codes: list[str], folder: Path) -> int:
    """Returns how many of the part's stays have any diagnosis."""
    with reading_part(part, folder) as db:
        db.register("diagnoses", pa.table({"code": diagnoses}))
        db.register("wanted", pa.table({"code": codes, "number": np.arange(len(codes), dtype=np.int32)}))
        person, stay, code, moment = map(np.asarray, db.execute(_ENTRIES).fetchnumpy().values())
        recorded: int = db.execute(_ALL_STAYS).fetchall()[0][0]
    firsts = np.flatnonzero(np.diff(stay, prepend=0))
    place = np.cumsum(moment != np.roll(moment, 1), dtype=np.int32)
    np.savez(_file_of(part, folder), **Stays(np.append(firsts, len(code)), person[firsts], code, place)._asdict())
    return recorded


def _file_of(part: Path, folder: Path) -> Path:
    return folder / f"{part.name}.npz"


def _diagnoses(inputs: BuildInputs) -> list[str]:
    """A code of a system that psev does not know counts as a diagnosis, unless it is linked to a drug."""
    graph, book = inputs.run.graph, inputs.codes.whole

    def is_drug(code: str) -> bool:
        return any(graph.types[graph.position[id]] == "Compound" for id in book.nodes_of(code) if id in graph.position)

    domains = {code: domain_of(code) for code, outcome in inputs.codes.events if not outcome}
    return sorted(code for code, of in domains.items() if of == "diagnosis" or (of == "other" and not is_drug(code)))


def _check_codes(codes: int, min_patients: int, min_count: int) -> None:
    if codes < MIN_CODES:
        raise TooLittleDataError(
            f"Too few codes: fewer than {MIN_CODES} diagnoses reach the minimum count of {min_patients} "
            f"patients and {min_count} stays.",
            "Load more diagnoses, or lower min_count under [embeddings].",
        )


def _counted(count: Callable[[Stays], Sum], part: Part) -> Sum:
    return count(part.stays())


def _tally(stays: Stays, codes: int) -> Ints:
    """(3, codes): each code's stays and people, and the number of all stays."""
    return np.vstack([count_codes(stays, codes), np.full(codes, stays.size)])
