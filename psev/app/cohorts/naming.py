"""Which events a cohort means by a code, a prefix, a concept or a node."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from psev.app.queries.lookup import find_codes, find_recorded_node, tidy
from psev.app.storage import files
from psev.app.storage.records import FOLDER
from psev.app.storage.run import Run
from psev.core.codebook import CodeBook
from psev.core.codes import BMI, ICD9CM, ICD_SYSTEMS, OMOP, code_curie, parse_code, system_name, system_of
from psev.core.errors import AmbiguousError, NotFoundError, QueryError

_CONCEPTS = "descendants.parquet"


def whole_codebook(run: Run) -> CodeBook:
    """With the entries for rare codes."""
    return run.private(FOLDER / "codebook", lambda folder: run.codebook | files.read_codebook(folder))


class Namer:
    """Resolves the names of one query, and keeps what its user should hear about them."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._records = run.records
        self.notes: dict[str, None] = {}
        self._recorded: dict[str, list[int]] = {}

    def kinds(self, text: str, *, descendants: bool = False) -> tuple[str, list[int]]:
        """What the text was taken for, and its kinds of event."""
        run, records, text = self._run, self._records, tidy(text)
        if text not in run.graph.position:
            if text.endswith("*"):
                return self._prefix(text)
            if code := self._code(text):
                return code, self._with_descendants(code) if descendants else self._exactly(code)
        node = find_recorded_node(run, text)
        id, name, _ = run.graph.label(node)
        if descendants:
            raise QueryError(f"{name} is a node, and has no descendants.", "Name a code or an OMOP concept.")
        return f"{name} ({id})", records.reach[records.reach[:, 1] == node, 0].tolist()

    def measurement(self, text: str) -> tuple[str, list[int]]:
        text = BMI if tidy(text).casefold() in ("bmi", "body mass index") else tidy(text)
        codes = [code] if (code := self._code(text)) else []
        codes = codes or [
            code for code in whole_codebook(self._run).codes_called(text) if code in self._records.of_code
        ]
        if len(codes) > 1:
            raise AmbiguousError(f"'{text}' names several measurements.", f"Write {' or '.join(sorted(codes))}.")
        if not codes:
            raise self._unknown(text)
        return codes[0], self._exactly(codes[0])

    def refuse_rare_names(self) -> None:
        """For a cohort that is refused anyway: a code of a few people must then look like one of nobody's."""
        for text, kinds in self._recorded.items():
            people = len(np.unique(self._records.events(kinds).person))
            if people < self._run.min_patients and not self._is_in_vocabulary(text):
                raise self._unknown(text)

    def _code(self, text: str) -> str | None:
        """None if the text is no code."""
        run, records = self._run, self._records
        code = parse_code(text)
        if code and (system_of(code) in (*records.systems, OMOP) or system_of(code) in run.codebook.systems):
            return code
        spellings = [code_curie(system, text) for system in records.systems]
        # F10 is a gene and a diagnosis, and a patient has the diagnosis. A drug's name stands for its node.
        is_name = text.casefold() in run.graph.by_text
        if is_name and not any(map(str.isdigit, text)):
            return None
        known = [code for code in spellings if code in records.of_code or self._is_in_vocabulary(code)]
        if len(known) > 1:
            raise AmbiguousError(f"'{text}' is a code in several systems.", f"Write {' or '.join(known)}.")
        return next(iter(known or ([] if is_name else find_codes(run, text))), None)

    def _exactly(self, code: str) -> list[int]:
        # An event has its billed code and its standard concept, and either names it.
        system, kinds = system_of(code), self._of_codes([code, *self._concepts.same.get(code, ())])
        if system in ICD_SYSTEMS and set(self._run.codebook.listed_from(code, 2)) - {code}:
            self.notes[f"{code} matches that code alone; {code}* also takes those under it."] = None
        return self._checked(code, kinds)

    def _prefix(self, text: str) -> tuple[str, list[int]]:
        written, colon, start = text.rstrip("*").partition(":")
        start = (start if colon else written).strip().upper()
        systems = [system_name(written)] if colon else self._records.systems
        prefixes = [f"{system}:{_dotted(system, start)}*" for system in systems]
        known = [each for each in prefixes if self._records.kinds_from(each[:-1]) or self._is_in_vocabulary(each)]
        if len(known) > 1:
            raise AmbiguousError(f"'{text}' starts codes of several systems.", f"Write {' or '.join(known)}.")
        prefix = (known or prefixes)[0]
        return prefix, self._checked(prefix, list(self._records.kinds_from(prefix[:-1])))

    def _with_descendants(self, code: str) -> list[int]:
        if system_of(code) in ICD_SYSTEMS:
            return self._prefix(f"{code}*")[1]
        if self._concepts.below is None:
            raise QueryError(
                f"The descendants of {code} are not known, as no OMOP vocabulary with CONCEPT_ANCESTOR was loaded.",
                "Name its folder as `omop` under [mapping] and load again, or list the codes.",
            )
        return self._checked(code, self._of_codes([code, *self._concepts.below.get(code, ())]))

    @cached_property
    def _concepts(self) -> "_Concepts":
        path = self._run.snapshot.folder / _CONCEPTS
        return self._run.private(path, _Concepts.read) if path.exists() else _Concepts({}, None)

    def _of_codes(self, codes: Sequence[str]) -> list[int]:
        indexes = (self._records.of_code, self._records.of_concept)
        return sorted({kind for index in indexes for code in codes for kind in index.get(code, ())})

    def _checked(self, text: str, kinds: list[int]) -> list[int]:
        if not kinds and not self._is_in_vocabulary(text):
            raise self._unknown(text)
        if not kinds and system_of(text) not in (*self._records.systems, OMOP):
            self.notes[f"The records have no {system_of(text)} codes. A node's name matches any system."] = None
        self._recorded[text] = kinds
        return kinds

    def _is_in_vocabulary(self, text: str) -> bool:
        first = self._run.codebook.listed_from(text.removesuffix("*"), 1)
        return bool(first) if text.endswith("*") else first == [text]

    def _unknown(self, text: str) -> NotFoundError:
        return NotFoundError(
            f"No vocabulary has '{text}', and fewer than {self._run.min_patients} patients do, or none.",
            "Check the code and its system; `psev coverage` lists the common ones.",
        )


def _dotted(system: str, start: str) -> str:
    """The start of an ICD code, with its dot where whole codes have it."""
    if system not in ICD_SYSTEMS:
        return start
    category = 4 if system == ICD9CM and start.startswith("E") else 3
    if "." in start:
        return start.rstrip(".") if start.index(".") == category else start
    return f"{start[:category]}.{start[category:]}".rstrip(".")


class _Concepts(NamedTuple):
    same: dict[str, list[str]]
    below: dict[str, list[str]] | None

    @classmethod
    def read(cls, path: Path) -> "_Concepts":
        concepts, same, below = (column.to_pylist() for column in files.read_table(path).columns)
        return cls(
            dict(zip(concepts, same, strict=True)), dict(zip(concepts, below, strict=True)) if any(below) else None
        )
