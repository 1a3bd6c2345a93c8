"""Counts what the mapping reached, by system and by route."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from typing import NamedTuple

from psev.app.models.coverage.stored import FILE, Loss, Reach, SeenCode, Share, StoredCoverage
from psev.app.models.inputs import BuildInputs
from psev.app.models.records.grouping import count_patients
from psev.app.operations.checks import Totals
from psev.app.storage.files import write_json
from psev.app.storage.records import Finding
from psev.app.storage.versions import Draft
from psev.core.codebook import NORMAL, UNJUDGED
from psev.core.codes import domain_of, system_of
from psev.core.privacy import rounded_count
from psev.engine.sparse import incidence


class _Group(NamedTuple):
    """Findings of one system or of all; mapped or not; by one route or by any."""

    system: str | None
    mapped: bool
    route: str | None = None


def build_coverage(inputs: BuildInputs, draft: Draft) -> Totals:
    least, codebook, manifest = inputs.min_patients, inputs.codes.whole, inputs.snapshot.manifest
    records, ids, events = inputs.run.records, inputs.run.graph.position, inputs.codes.events
    rows = {finding: count for finding, count in events.items() if finding[1] not in (NORMAL, UNJUDGED)}
    groups_of = {
        finding: _groups(finding, {link.route for link in codebook.links_for(*finding) if link.node in ids})
        for finding in rows
    }
    members = defaultdict(list)
    for finding, groups in groups_of.items():
        for group in groups:
            members[group].append(finding)

    columns = incidence([groups_of.get(kind.finding, ()) for kind in records.kinds], list(members))
    patients: Counter[_Group | Finding] = Counter()
    patients.update(records.finding_patients)
    patients.update(dict(zip(members, count_patients(inputs, "Measuring coverage", columns).tolist(), strict=True)))

    def counts(group: _Group) -> tuple[int, int, int]:
        findings = members.get(group, [])
        return sum(rows[each] for each in findings), len({code for code, _ in findings}), patients[group]

    def reach(system: str | None, route: str | None) -> Reach:
        pairs = zip(counts(_Group(system, True, route)), counts(_Group(system, False)), strict=True)
        return Reach(system, route, *(Share.of(mapped, total, least) for mapped, total in pairs))

    def seen(findings: Iterable[Finding]) -> list[SeenCode]:
        found = [
            SeenCode(
                *(code, outcome or None, codebook.descriptions.get(code)),
                *(rounded_count(count, least) for count in (events[code, outcome], patients[code, outcome])),
            )
            for code, outcome in findings
            if patients[code, outcome] >= least
        ]
        return sorted(found, key=lambda each: (-each.patients, each.code, each.outcome or ""))

    # The name of a system can be free text too, so one that few people have is not listed.
    listed = {(group.system, group.route) for group in members if patients[group] >= least} | {(None, None)}
    coverage = StoredCoverage(
        [reach(*pair) for pair in sorted(listed, key=lambda pair: (pair[0] or "", pair[1] or ""))],
        seen(each for each in rows if _Group(None, True) not in groups_of[each]),
        seen(each for each in rows if _Group(None, True) in groups_of[each]),
        seen(each for each in events if each[1] == UNJUDGED),
        [
            Loss(file, what, None if is_of_people and count < least else count)
            for file, what, count, is_of_people in manifest["left_out"]
        ],
        manifest["advice"],
    )
    write_json(draft.folder / FILE, asdict(coverage))
    by_domain: Counter[str] = Counter()
    for finding, count in sorted(rows.items()):
        by_domain[domain_of(*finding)] += count
    return Totals(records.people, sum(rows.values()), counts(_Group(None, True))[0], by_domain)


def _groups(finding: Finding, routes: set[str]) -> list[_Group]:
    system = system_of(finding[0])
    groups = [_Group(None, False), _Group(system, False)]
    if routes:
        groups += [_Group(None, True), _Group(system, True), *(_Group(system, True, route) for route in routes)]
    return groups
