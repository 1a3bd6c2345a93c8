"""Which events a cohort means by a code, a prefix, a concept or a node."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from psev.app.queries.lookup import find_codes, find_recorded_node
from psev.app.queries.search import tidy
from psev.app.storage import files
from psev.app.storage.records import FOLDER
from psev.app.storage.run import Run
from psev.core.codebook import CodeBook
from psev.core.codes import (
    BMI,
    DRUG_NAME,
    ICD9CM,
    ICD10CM,
    ICD_SYSTEMS,
    OMOP,
    code_curie,
    parse_code,
    system_name,
    system_of,
)
from psev.core.errors import AmbiguousError, Match, NotFoundError, QueryError
from psev.core.identifiers import CONDITION_TYPES

_CONCEPTS = "descendants.parquet"
_RANGE = re.compile(r"(?:([^:]+):)?([A-Z]\d\d|E?\d{3}) ?[-\u2013] ?([A-Z]\d\d|E?\d{3})", re.IGNORECASE)
_MATCHES = 8
_LAST = "\U0010ffff"


class Named(NamedTuple):
    text: str
    """What the name was taken for."""
    kinds: list[int]


def first_few(names: Sequence[str], between: str = ", ", before_rest: str = "and") -> str:
    return between.join(names[:3]) + f" {before_rest} {len(names) - 3:,} more" * (len(names) > 3)


def whole_codebook(run: Run) -> CodeBook:
    """With the entries for rare codes."""
    return run.private(FOLDER / "codebook", lambda folder: run.codebook | files.read_codebook(folder))


class Namer:
    """Resolves the names of one query. Its `hints` about them hold no count."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._records = run.records
        self.hints: dict[str, None] = {}
        self._recorded: dict[str, list[int]] = {}
        self._mapped: dict[str, None] = {}

    @property
    def notes(self) -> list[str]:
        included = f"Included through your mapping files: {first_few(list(self._mapped))}."
        return [*self.hints, *[included] * bool(self._mapped)]

    def kinds(self, text: str, *, descendants: bool = False) -> Named:
        run, text = self._run, tidy(text)
        if text not in run.graph.position:
            if text.endswith("*"):
                return self._prefix(text)
            if ends := _RANGE.fullmatch(text):
                return self._range(*ends.groups())
            code, is_name = self._code(text), text.casefold() in run.graph.by_text
            # A description stands for its own codes, not for the wider node that they lead to.
            codes = [code] if code else [] if is_name else self._called(text)
            if ingredient := self._ingredient(text, codes):
                text = ingredient
            elif codes:
                found = (self._with_descendants(each) if descendants else self._exactly(each) for each in codes)
                return Named(" or ".join(codes), sorted({kind for kinds in found for kind in kinds}))
        node = find_recorded_node(run, text)
        id, name, type = run.graph.label(node)
        if descendants:
            raise QueryError(f"{name} is a node, and has no descendants.", "Name a code or an OMOP concept.")
        if type in CONDITION_TYPES:
            self._mind_narrower(node, is_by_id=text == id)
        if text != id and node not in run.psevs.row_of:
            self.hints[f"'{text}' was taken as {name} ({id}), which few records lead to, or none."] = None
        return Named(f"{name} ({id})", self._records.reach[self._records.reach[:, 1] == node, 0].tolist())

    def measurement(self, text: str) -> Named:
        text = BMI if tidy(text).casefold() in ("bmi", "body mass index") else tidy(text)
        codes = [code] if (code := self._code(text)) else self._called(text)
        if len(codes) > 1:
            raise AmbiguousError(f"'{text}' names several measurements.", "Give its code.", self._matches(codes))
        if not codes:
            raise NotFoundError(f"No measurement is called '{text}'.", "Give its code.", self._measurements_like(text))
        kinds = self._exactly(codes[0])
        if system_of(codes[0]) in ICD_SYSTEMS:
            raise QueryError(f"{codes[0]} is a diagnosis, and has no value.", "Use `has`.")
        name = self._run.codebook.descriptions.get(codes[0])
        return Named(f"{name} ({codes[0]})" if name else codes[0], kinds)

    def refuse_rare_names(self) -> None:
        """For a cohort that is refused anyway: a code of a few people must then look like one of nobody's."""
        for text, kinds in self._recorded.items():
            if not (self._is_in_vocabulary(text) or self._is_common(kinds)):
                raise self._unknown(text)

    def _code(self, text: str) -> str | None:
        """None if the text is no code."""
        run, records = self._run, self._records
        code = parse_code(text)
        if code and (system_of(code) in (*records.systems, OMOP) or system_of(code) in run.codebook.systems):
            return code
        # F10 is a gene and a diagnosis, and a patient has the diagnosis. A drug's name stands for its node.
        is_name = text.casefold() in run.graph.by_text
        if is_name and not any(map(str.isdigit, text)):
            return None
        known = [
            code
            for code in (code_curie(system, text) for system in records.systems)
            if code in records.of_code or self._is_in_vocabulary(code) or records.kinds_from(f"{code}.")
        ]
        if len(known) > 1:
            raise AmbiguousError(f"'{text}' is a code in several systems.", f"Write {' or '.join(known)}.")
        return next(iter(known or ([] if is_name else find_codes(run, text))), None)

    def _called(self, text: str) -> list[str]:
        """By what may be shown, so that a rare code's description tells nothing."""
        codes = self._run.codebook.codes_called(text)
        return sorted(code for code in codes if system_of(code) in self._records.systems)

    def _ingredient(self, text: str, codes: list[str]) -> str | None:
        """`aspirin` is the drug, however the records spell it. `DRUG:aspirin` is that spelling."""
        if ":" in text or [system_of(code) for code in codes] != [DRUG_NAME]:
            return None
        nodes = set(whole_codebook(self._run).nodes_of(codes[0])) & self._run.graph.position.keys()
        return nodes.pop() if len(nodes) == 1 else None

    def _mind_narrower(self, node: int, *, is_by_id: bool) -> None:
        """A code takes its closest node, so `diabetes mellitus` can be a remnant beside its two types."""
        graph, psevs = self._run.graph, self._run.psevs
        within = f" {graph.lower_names[node]} "
        narrower = [
            each
            for each in psevs.entry_points
            if within in f" {graph.lower_names[each.node]} " != within and graph.types[each.node] in CONDITION_TYPES
        ]
        if not narrower:
            return
        narrower.sort(key=lambda each: -each.patients)
        own = psevs.entry_points[psevs.row_of[node]].patients if node in psevs.row_of else 0
        matches = [Match(*graph.label(each.node)) for each in narrower[:_MATCHES]]
        cause = f"{graph.names[node]} ({graph.ids[node]}) takes only the codes that have no closer node"
        if narrower[0].patients > own and not is_by_id:
            remedy = "List the nodes that you mean by their ids, or give a prefix of codes."
            raise AmbiguousError(f"{cause}, and more patients have a narrower one.", remedy, matches)
        self.hints[f"{cause}, such as {', '.join(dict.fromkeys(match.name for match in matches[:3]))}."] = None

    def _exactly(self, code: str) -> list[int]:
        # An event has its billed code and its standard concept, and either names it.
        system, kinds = system_of(code), self._of_codes([code, *self._concepts.same.get(code, ())])
        kinds = self._with_mapped(kinds, (code, code))
        if system in (*ICD_SYSTEMS, DRUG_NAME):
            longer = [kind for kind in self._records.kinds_from(code) if self._records.kinds[kind].code != code]
            if set(self._run.codebook.listed_from(code, 2)) - {code} or self._is_common(longer):
                self.hints[f"{code} matches that code alone; {code}* also takes those that start so."] = None
        return self._checked(code, kinds)

    def _prefix(self, text: str) -> Named:
        written, colon, start = text.rstrip("*").partition(":")
        start = (start if colon else written).strip().upper()
        systems = [system_name(written)] if colon else self._records.systems
        prefixes = [f"{system}:{_dotted(system, start)}*" for system in systems]
        known = [each for each in prefixes if self._records.kinds_from(each[:-1]) or self._is_in_vocabulary(each)]
        # Only ICD's codes are a tree.
        known = [each for each in known if system_of(each) in ICD_SYSTEMS] or known
        if len(known) > 1:
            raise AmbiguousError(f"'{text}' starts codes of several systems.", f"Write {' or '.join(known)}.")
        # What no record or vocabulary starts with is most likely a diagnosis of a system that the records lack.
        diagnoses = [each for each in prefixes if colon or system_of(each) in ICD_SYSTEMS]
        likely = ICD9CM if start[:1].isdigit() else ICD10CM
        prefix = (known or diagnoses or [f"{likely}:{_dotted(likely, start)}*"])[0]
        kinds = self._with_mapped(self._records.kinds_from(prefix[:-1]), (prefix[:-1], prefix[:-1] + _LAST))
        return Named(prefix, self._checked(prefix, kinds))

    def _range(self, system: str | None, first: str, last: str) -> Named:
        """Of ICD categories, as in E08-E13."""
        first, last = first.upper(), last.upper()
        is_icd9 = first[0].isdigit() or len(first) == 4
        own = [each for each in self._records.systems if each in ICD_SYSTEMS]
        fitting = [each for each in own if (each == ICD9CM) == is_icd9 or first[0] == "V"]
        systems = [system_name(system)] if system else fitting
        if len(systems) != 1 or first > last:
            raise QueryError(f"{first}-{last} is no range of one ICD system of the records.", "Write ICD10CM:E08-E13.")
        low, high = (f"{systems[0]}:{end}" for end in (first, last))
        within = range(self._records.kinds_from(low).start, self._records.kinds_from(high).stop)
        return Named(f"{low}-{last}", self._with_mapped(within, (low, high + _LAST)))

    def _with_descendants(self, code: str) -> list[int]:
        if system_of(code) in ICD_SYSTEMS:
            return self._prefix(f"{code}*").kinds
        if self._concepts.below is None:
            raise QueryError(
                f"The descendants of {code} are not known, as no CONCEPT_ANCESTOR with these concepts was loaded.",
                "Name an OMOP vocabulary as `omop` under [mapping] and load again, or list the codes.",
            )
        codes = [code, *self._concepts.below.get(code, ())]
        return self._checked(code, self._with_mapped(self._of_codes(codes), *zip(codes, codes, strict=True)))

    def _with_mapped(self, kinds: Iterable[int], *spans: tuple[str, str]) -> list[int]:
        """And those of the codes that the user's mapping files give a standard code in these spans."""
        codes = [code for span in spans for code in self._run.codebook.standing_for(*span)]
        self._mapped.update(dict.fromkeys(codes))
        return sorted({*kinds, *self._of_codes(codes)})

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
            self.hints[f"The records have no {system_of(text)} codes. A node's name matches any system."] = None
        self._recorded[text] = kinds
        return kinds

    def _is_common(self, kinds: list[int]) -> bool:
        return bool(kinds) and len(np.unique(self._records.events(kinds).person)) >= self._run.min_patients

    def _is_in_vocabulary(self, text: str) -> bool:
        first = self._run.codebook.listed_from(text.removesuffix("*"), 1)
        return bool(first) if text.endswith("*") else first == [text]

    def _measurements_like(self, text: str) -> list[Match]:
        from rapidfuzz import fuzz, process, utils

        described, records = self._run.codebook.descriptions, self._records
        names = {kind.code: described[kind.code] for kind in records.kinds if kind.outcome and kind.code in described}
        alike = process.extract(text, names, scorer=fuzz.WRatio, processor=utils.default_process, score_cutoff=60)
        return self._matches([code for _, _, code in alike if self._is_common(records.of_code[code])])

    def _matches(self, codes: list[str]) -> list[Match]:
        return [Match(code, self._run.codebook.descriptions[code], "Measurement") for code in codes[:_MATCHES]]

    def _unknown(self, text: str) -> NotFoundError:
        return NotFoundError(
            f"No vocabulary has '{text}', and fewer than {self._run.min_patients} patients do, or none.",
            " ".join(["Check the code and its system; `psev coverage` lists the common ones.", *self.hints]),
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
