"""The user's own links from codes to nodes, in SSSOM files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from psev.core.codebook import HIGH, LOW, OWN_ROUTE, CodeBook, Link, OwnRow, as_exported
from psev.core.codes import LOINC, lineage, local_tests_of, nearest_listed, parse_code, system_of
from psev.core.errors import InputError
from psev.core.graph import Node
from psev.core.identifiers import fold, hetionet_curie
from psev.loaders.ehr.ranges import HAS_RANGE
from psev.loaders.tables import Reader, Table, read_table

_OPTIONAL = "predicate_id predicate_modifier subject_label object_label other"
_REMEDY = "An SSSOM file needs the columns subject_id (a code), predicate_id and object_id (a node)."
_FINDING_IDS = (
    "As object_id, give a node's id, which `psev nodes NAME` finds; a standard code, such as LOINC:4548-4; "
    "or sssom:NoTermFound to map the code to nothing."
)
_MOST_LISTED = 10
_EXPORTED = as_exported([])
_NO_TERM = "sssom:NoTermFound"
# Such a node says more than the record does, or something else.
_UNUSABLE = "regexp_matches(lower(predicate_id), 'narrow|superclassof|differentfrom|disjointwith')"
_USABLE = "regexp_matches(lower(predicate_id), 'exact|close|broad|related|equivalent|subclassof|sameas|xref')"


@dataclass(frozen=True)
class OwnLinks:
    stated: dict[str, set[Link]] = field(default_factory=dict)
    denied: dict[str, set[str]] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    rows: list[OwnRow] = field(default_factory=list)

    def instead_of(self, code: str, builtin: tuple[Link, ...]) -> tuple[Link, ...]:
        """A code that the files map, or whose ICD parent they map, has their links and no others."""
        mapped_as = nearest_listed(code, self.stated)
        found = tuple(sorted(self.stated[mapped_as])) if mapped_as else builtin
        unwanted: set[str] = set()
        for each in lineage(code):
            unwanted |= self.denied.get(each, set())
            if each == mapped_as:
                break
        return tuple(link for link in found if link.node not in unwanted)

    def over(self, builtin: CodeBook) -> CodeBook:
        own = {*self.stated, *self.denied}
        categories = {code.partition(".")[0] for code in own}
        affected = own | {code for code in builtin.links if code.partition(".")[0] in categories}
        links = {code: self.instead_of(code, builtin.links_of(code)) for code in sorted(affected)}
        return CodeBook(
            builtin.links | links, self.descriptions | builtin.descriptions, tuple(dict.fromkeys(self.rows))
        )


def read_sssom(reader: Reader, paths: Sequence[Path], nodes: Sequence[Node], builtin: CodeBook) -> OwnLinks:
    """A row's object is a node, or a standard code whose links in `builtin` the subject then takes."""
    own, objects = OwnLinks(), _Objects(nodes, builtin)
    for path in paths:
        _add_file(own, _read(reader, path), objects)
    return own


def read_local_tests(reader: Reader, paths: Sequence[Path]) -> dict[str, str]:
    """The codes that the files map to exactly one LOINC test. Records are judged as they are read, so this is first."""
    # With an account of its own, since `read_sssom` reports on the same files.
    reader = Reader(reader.db, reader.scratch)
    return local_tests_of(
        (code, row.object_id)
        for path in paths
        for row in _usable_rows(_read(reader, path))
        if (code := _code_and_outcome(row.subject_id or "")[0]) and row.object_id and not row.is_denial
    )


def _read(reader: Reader, path: Path) -> Table:
    return read_table(reader, path, "subject_id object_id", _OPTIONAL, remedy=_REMEDY, may_be_empty=True)


class _Row(NamedTuple):
    rowid: int
    subject_id: str | None
    object_id: str | None
    predicate_modifier: str | None
    subject_label: str | None
    other: str | None

    @property
    def is_denial(self) -> bool:
        return fold(self.predicate_modifier or "") == "not"


class _Objects:
    """What the column object_id can name."""

    def __init__(self, nodes: Sequence[Node], builtin: CodeBook) -> None:
        self._nodes, self._builtin = nodes, builtin
        self._ids = {node.id.casefold(): node.id for node in nodes} | {node.id: node.id for node in nodes}

    def links(self, text: str, route: str, outcome: str) -> list[Link] | None:
        """For a subject with this outcome. None if the text names nothing known."""
        if node := self._node(text):
            return [Link(node, route, outcome)]
        code, own_outcome = _code_and_outcome(text)
        # A test with no link is still worth naming, for its typical range.
        if not (code and ((links := self._builtin.links_of(code)) or code in HAS_RANGE)):
            return None
        wanted = own_outcome or outcome
        return [
            Link(link.node, f"{route}>{link.route}", outcome if wanted else link.outcome)
            for link in links
            if not wanted or link.outcome in ("", wanted)
        ]

    def standard(self, text: str, subject_outcome: str) -> str | None:
        """The code that the subject is another name for. One outcome of a test stands for no diagnosis."""
        code, outcome = _code_and_outcome(text)
        if not code or outcome or self._node(text) or (subject_outcome and system_of(code) != LOINC):
            return None
        return code

    def _node(self, text: str) -> str | None:
        curie = hetionet_curie(text)
        return self._ids.get(curie) or self._ids.get(curie.casefold())

    def hint(self, text: str) -> str:
        """Offers the nodes of the nearest name, or of this id without its prefix."""
        called = defaultdict(list)
        for node in self._nodes:
            for name in {fold(node.name), fold(node.id.partition(":")[2])}:
                called[name].append(f"{node.id} ({node.type} {node.name})")
        nearest = process.extractOne(fold(text), list(called), scorer=fuzz.ratio, score_cutoff=85)
        return f"Did you mean {' or '.join(called[nearest[0]][:3])}? " if nearest else ""


def _add_file(own: OwnLinks, table: Table, objects: _Objects) -> None:
    stated: dict[str, set[Link]] = defaultdict(set)
    exported: dict[str, str | None] = {}
    rows: dict[str, list[OwnRow]] = defaultdict(list)
    unknown = []
    for row in _usable_rows(table):
        code, outcome = _code_and_outcome(row.subject_id or "")
        if code is None:
            remedy = "Write it with its system, as in ICD10CM:E11.9."
            raise table.error("subject_id is not a code with a system.", remedy, row.rowid)
        exported.setdefault(code, row.other)
        if row.subject_label and not outcome and not (row.other or "").startswith(_EXPORTED):
            own.descriptions.setdefault(code, row.subject_label)
        if row.object_id is None or row.object_id.casefold() == _NO_TERM.casefold():
            stated.setdefault(code, set())
            rows[code].append(OwnRow(code, outcome, _NO_TERM, False, None))
        elif (links := objects.links(row.object_id, f"{OWN_ROUTE}{table.path.name}", outcome)) is None:
            unknown.append(row)
        elif row.is_denial:
            own.denied.setdefault(code, set()).update(link.node for link in links)
            own.rows.append(OwnRow(code, outcome, row.object_id, True, None))
        else:
            stated[code].update(links)
            rows[code].append(OwnRow(code, outcome, row.object_id, False, objects.standard(row.object_id, outcome)))
    if unknown:
        raise _unknown_objects(table, unknown, objects)
    for code, found in stated.items():
        if exported[code] != as_exported(found):
            own.rows.extend(row for row in rows[code] if not found or row.object != _NO_TERM)
            earlier = {(link.node, link.outcome): link for link in own.stated.get(code, ())}
            own.stated[code] = set(({(link.node, link.outcome): link for link in sorted(found)} | earlier).values())


def _usable_rows(table: Table) -> list[_Row]:
    is_row = "NOT starts_with(coalesce(subject_id, ''), '#')"
    # To clear the node of an exported link is to remove the link.
    is_cleared = f"coalesce(other LIKE '{_EXPORTED}_%', false)"
    is_blank = f"{is_row} AND subject_id IS NOT NULL AND object_id IS NULL AND NOT {is_cleared}"
    table.refuse(
        f"{is_blank} AND filled(object_label) IS NOT NULL",
        "the row has an object_label but no object_id.",
        _FINDING_IDS,
    )
    # An export lists unmapped codes, and nobody need fill in all of them.
    table.report(f"{is_blank} AND other IS DISTINCT FROM '{_EXPORTED}'", "rows that name no node")
    table.report(f"{is_row} AND {_UNUSABLE}", "rows that map a code to a narrower or different node")
    table.refuse(
        f"{is_row} AND object_id IS NOT NULL AND NOT ({_USABLE} OR {_UNUSABLE})",
        "predicate_id is not a mapping predicate.",
        "Use skos:exactMatch, skos:closeMatch, skos:broadMatch or skos:relatedMatch.",
    )
    query = f"""SELECT {", ".join(_Row._fields)} FROM {table.name}
        WHERE {is_row} AND (object_id IS NOT NULL OR {is_cleared}) AND {_UNUSABLE} IS NOT TRUE ORDER BY rowid"""
    return list(map(_Row._make, table.reader.db.execute(query).fetchall()))


def _unknown_objects(table: Table, rows: list[_Row], objects: _Objects) -> InputError:
    first, *others = dict.fromkeys(str(row.object_id) for row in rows)
    cause = f"object_id '{first}' is not a node of the graph, or a code that the built-in mapping links to one."
    if others:
        listed = ", ".join(f"'{other}'" for other in others[:_MOST_LISTED])
        cause += f" Nor are {listed}{' and others' * (len(others) > _MOST_LISTED)}."
    return table.error(cause, objects.hint(first) + _FINDING_IDS, rows[0].rowid)


def _code_and_outcome(text: str) -> tuple[str | None, str]:
    """`LOINC:2345-7#high` is a code and the outcome for which its link holds."""
    code, _, outcome = text.rpartition("#")
    if outcome.lower() in (HIGH, LOW):
        return parse_code(code), outcome.lower()
    return parse_code(text), ""
