"""The user's own links from codes to nodes, in SSSOM files."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from psev.core.codebook import HIGH, LOW, OWN_ROUTE, CodeBook, Link, as_exported
from psev.core.codes import lineage, nearest_listed, parse_code
from psev.core.graph import Node
from psev.core.identifiers import fold, hetionet_curie
from psev.loaders.tables import Reader, read_table

_OPTIONAL = "predicate_id predicate_modifier subject_label other"
_REMEDY = "An SSSOM file needs the columns subject_id (a code), predicate_id and object_id (a node)."
_NO_TERM = "sssom:notermfound"
# Such a node says more than the record does, or something else.
_UNUSABLE = "regexp_matches(lower(predicate_id), 'narrow|superclassof|differentfrom|disjointwith')"
_USABLE = "regexp_matches(lower(predicate_id), 'exact|close|broad|related|equivalent|subclassof|sameas|xref')"


@dataclass(frozen=True)
class OwnLinks:
    stated: dict[str, set[Link]]
    denied: dict[str, set[str]]
    descriptions: dict[str, str]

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
        return CodeBook(builtin.links | links, self.descriptions | builtin.descriptions)


def read_sssom(reader: Reader, paths: Sequence[Path], nodes: Sequence[Node]) -> OwnLinks:
    node_ids = {node.id.casefold(): node.id for node in nodes} | {node.id: node.id for node in nodes}
    stated: dict[str, set[Link]] = defaultdict(set)
    denied: dict[str, set[str]] = defaultdict(set)
    descriptions: dict[str, str] = {}
    for path in paths:
        table = read_table(reader, path, "subject_id object_id", _OPTIONAL, remedy=_REMEDY, may_be_empty=True)
        is_row = "NOT starts_with(coalesce(subject_id, ''), '#')"
        # To clear the node of an exported link is to remove the link.
        is_cleared = f"coalesce(other LIKE '{as_exported([])}_%', false)"
        table.report(
            f"{is_row} AND subject_id IS NOT NULL AND object_id IS NULL AND NOT {is_cleared}", "rows that name no node"
        )
        table.report(f"{is_row} AND {_UNUSABLE}", "rows that map a code to a narrower or different node")
        table.refuse(
            f"{is_row} AND object_id IS NOT NULL AND NOT ({_USABLE} OR {_UNUSABLE})",
            "predicate_id is not a mapping predicate.",
            "Use skos:exactMatch, skos:closeMatch, skos:broadMatch or skos:relatedMatch.",
        )
        rows = reader.db.execute(
            f"""SELECT rowid, subject_id, object_id, predicate_modifier, subject_label, other FROM {table.name}
            WHERE {is_row} AND (object_id IS NOT NULL OR {is_cleared}) AND {_UNUSABLE} IS NOT TRUE ORDER BY rowid"""
        ).fetchall()
        of_file: dict[str, set[Link]] = defaultdict(set)
        exported: dict[str, str | None] = {}
        for rowid, subject, object, modifier, label, other in rows:
            code, outcome = _subject(subject or "")
            if code is None:
                remedy = "Write it with its system, as in ICD10CM:E11.9."
                raise table.error("subject_id is not a code with a system.", remedy, rowid)
            exported.setdefault(code, other)
            if label and not outcome and not (other or "").startswith(as_exported([])):
                descriptions.setdefault(code, label)
            if object is None or object.casefold() == _NO_TERM:
                of_file.setdefault(code, set())
                continue
            curie = hetionet_curie(object)
            node = node_ids.get(curie) or node_ids.get(curie.casefold())
            if node is None:
                remedy = "Use a node's CURIE, such as DOID:9352, or sssom:NoTermFound to map the code to nothing."
                raise table.error(f"object_id '{object}' is not a node of the graph.", remedy, rowid)
            if fold(modifier or "") == "not":
                denied[code].add(node)
            else:
                of_file[code].add(Link(node, f"{OWN_ROUTE}{path.name}", outcome))
        for code, links in of_file.items():
            if exported[code] != as_exported(links):
                earlier = {(link.node, link.outcome) for link in stated[code]}
                stated[code] |= {link for link in links if (link.node, link.outcome) not in earlier}
    return OwnLinks(dict(stated), dict(denied), descriptions)


def _subject(text: str) -> tuple[str | None, str]:
    """`LOINC:2345-7#high` is a code and the outcome for which its link holds."""
    code, _, outcome = text.rpartition("#")
    if outcome.lower() in (HIGH, LOW):
        return parse_code(code), outcome.lower()
    return parse_code(text), ""
