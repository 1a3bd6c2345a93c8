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
from scipy.sparse import csr_array

from psev.app.models.embeddings.listing import diagnosis_codes, read_stays, write_stays
from psev.app.models.embeddings.twins import find_twins
from psev.app.models.inputs import BuildInputs
from psev.app.storage.patients import parts_of
from psev.core.arrays import Bools, Ints
from psev.core.codes import lineage
from psev.core.errors import TooLittleDataError
from psev.engine.embeddings.counts import both_ways, count_codes, count_pairs
from psev.engine.embeddings.spaces import Family
from psev.engine.embeddings.stays import Stays
from psev.engine.embeddings.twins import Twins

MIN_STAYS = 100
MIN_CODES = 3
MAX_CODES = 40_000
_WITHOUT_VISITS = " If each visit has one diagnosis, leave out the visit column."
Sum = TypeVar("Sum")


@dataclass(frozen=True, eq=False)
class Part:
    """Small enough to send to another machine, which reads the stays from the shared folder."""

    file: Path
    numbers: Ints  # from the file's numbers of codes to the corpus's, or -1
    people: Callable[[Ints], Bools] | None = None

    def stays(self) -> Stays:
        stays = read_stays(self.file).renumbered(self.numbers)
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
        count = partial(_counted, partial(_tally, codes=len(self.codes)))
        stays, people, size = reduce(add, self.inputs.machines.map(count, self.parts))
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
    diagnoses, min_count = diagnosis_codes(inputs), min_count or inputs.settings.embeddings.min_count
    codes = [code for code in diagnoses if inputs.codes.patients[code] >= inputs.min_patients]
    _check_codes(len(codes), inputs.min_patients, min_count)
    with TemporaryDirectory(dir=inputs.scratch) as folder:
        work = partial(write_stays, diagnoses=diagnoses, codes=codes, folder=Path(folder))
        listed = dict(inputs.over_parts("Listing each stay's diagnoses", work, parts_of(inputs.snapshot)))
        parts = [Part(file, np.arange(len(codes))) for file in listed]
        corpus = Corpus(inputs, parts, codes, np.zeros(0, np.int64), 0, sum(listed.values()))
        with inputs.progress.stage("Counting diagnoses"):
            corpus = corpus._without_rare_codes(min_count)
        if corpus.size < MIN_STAYS:
            has_tables = any(entry.format in ("long", "wide") for entry in inputs.settings.ehr)
            raise TooLittleDataError(
                f"Too few stays: fewer than {MIN_STAYS} have two common diagnoses, in patients older than one year.",
                "Load more records." + _WITHOUT_VISITS * has_tables,
            )
        if len(corpus.codes) > MAX_CODES:
            raise TooLittleDataError(
                f"The records have {len(corpus.codes):,} common diagnosis codes, and the limit is {MAX_CODES:,}.",
                "Raise min_count under [embeddings].",
            )
        yield corpus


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
