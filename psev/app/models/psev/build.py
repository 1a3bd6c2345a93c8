"""Builds the PSEV model: count entry points, walk from each, and mix the walks as the patients do."""

import math
from collections import Counter, defaultdict

import numpy as np
import orjson

from psev.app.evaluation.drawing import served_picture
from psev.app.evaluation.stored import HEATMAP
from psev.app.highlights import psev_highlights
from psev.app.models.inputs import BuildInputs
from psev.app.models.psev.basis import Basis
from psev.app.models.psev.population import build_cohorts
from psev.app.models.psev.resources import Needs
from psev.app.models.psev.stored import FOLDER, Psevs, StoredEntryPoint
from psev.app.models.records.grouping import GroupedPart, count_patients, grouped_parts, nodes_of_kinds
from psev.app.models.registry import Model
from psev.app.storage.files import new_array
from psev.app.storage.versions import Draft
from psev.core.codes import domain_of
from psev.core.errors import InputError, TooLittleDataError
from psev.core.identifiers import DISEASE, SIDE_EFFECT, SYMPTOM
from psev.engine.psev.mixing import mix
from psev.engine.psev.restarts import Cooccurrence, Restarts
from psev.engine.psev.vectors import similarities
from psev.engine.walk.solver import TOLERANCE

RESTART = 0.1
MAX_ENTRY_POINTS = 20_000


def build_psevs(inputs: BuildInputs, draft: Draft) -> str:
    progress, threads, nodes = inputs.progress, inputs.threads, inputs.graph.nodes
    reach = nodes_of_kinds(inputs.run.records, len(nodes))
    patients = count_patients(inputs, "Finding entry points", reach)
    entry_nodes = np.flatnonzero(patients >= inputs.min_patients)
    _check_number(len(entry_nodes), inputs.min_patients)
    walks, folder = Basis(inputs, entry_nodes, RESTART), draft.folder / FOLDER
    needs = Needs.of(len(nodes), len(inputs.graph.source), len(entry_nodes), threads)
    needs._replace(disk=needs.disk - walks.bytes_spared).check(draft.folder)
    parts = grouped_parts(inputs.run.records, reach[:, entry_nodes])
    shared = inputs.over_parts("Counting shared entry points", _cooccurrence, parts)
    restarts = Restarts.of(Cooccurrence.summed(shared), inputs.min_patients)

    folder.mkdir()
    basis, basis_sums = walks.write(folder / "basis.npy")
    with progress.stage("Mixing the PSEVs", len(nodes)) as advance:
        values = new_array(folder / "values.npy", (len(entry_nodes), len(nodes)))
        vectors = mix(restarts.cohorts, basis, basis_sums, threads=threads, advance=advance, out=values)
    with progress.stage("Comparing the PSEVs", len(nodes)) as advance:
        similarity = similarities(vectors, threads=threads, advance=advance)

    codes, side_effects_only = _describe(inputs)
    entry_points = [
        # Rounded up, since an exact weight times the cohort's size could describe one patient.
        StoredEntryPoint(
            node, int(patients[node]), math.ceil(100 * left_out) / 100, node in side_effects_only, list(codes[node])
        )
        for node, left_out in zip(entry_nodes.tolist(), restarts.left_out, strict=True)
    ]
    psevs = Psevs(
        *(entry_points, basis, basis_sums, vectors.values, restarts.cohorts, restarts.population, similarity),
        *(vectors.standard, vectors.standard_without_patients),
    )
    with progress.stage("Writing the PSEVs"):
        psevs.save(folder)
    draft.manifest[FOLDER] = {"entry_points": len(entry_points), "restart": RESTART, "tolerance": TOLERANCE}
    draft.manifest[FOLDER] |= {"graph": walks.graph, "walks_solved": len(walks.new_rows)}
    build_cohorts(inputs, draft)
    _store_heatmap(inputs, draft)
    by_type = Counter(nodes[each.node].type for each in entry_points)
    listed = ", ".join(f"{count:,} {type}" for type, count in sorted(by_type.items()))
    built = f"Built a PSEV for each entry point with {inputs.min_patients} or more patients: {listed}."
    return f"{built} {psevs.caution}" if psevs.caution else built


def _store_heatmap(inputs: BuildInputs, draft: Draft) -> None:
    """Clustering thousands of genes takes longer than a query may."""
    try:
        with inputs.progress.stage("Clustering the diseases"):
            (draft.folder / HEATMAP).write_bytes(orjson.dumps(served_picture(inputs.run, inputs.graph)))
    except TooLittleDataError as error:
        draft.manifest[FOLDER]["no_heatmap"] = [error.cause, error.remedy]


def _check_number(entry_points: int, min_patients: int) -> None:
    if not entry_points:
        raise InputError(
            f"No node is reached by {min_patients} or more patients, so there is no PSEV to build.",
            "Load more patients, or lower min_patients in psev.toml if your privacy rules allow it.",
        )
    if entry_points > MAX_ENTRY_POINTS:
        raise InputError(
            f"The records reach {entry_points:,} entry points, and the limit is {MAX_ENTRY_POINTS:,}.",
            "Raise min_patients in psev.toml, or map codes to broader nodes.",
        )


def _cooccurrence(part: GroupedPart) -> Cooccurrence:
    return Cooccurrence.of(part.has())


def _describe(inputs: BuildInputs) -> tuple[dict[int, dict[str, None]], set[int]]:
    """Each node's common codes, and the side effects that mostly stand for diagnoses with no better node."""
    records, types = inputs.run.records, inputs.run.graph.types
    reached = defaultdict(set)
    for kind, node in records.reach.tolist():
        reached[records.kinds[kind].finding].add(node)
    codes: dict[int, dict[str, None]] = defaultdict(dict)
    lead: Counter[int] = Counter()
    for (code, outcome), patients in sorted(records.finding_patients.items(), key=lambda item: (-item[1], item[0])):
        nodes, is_diagnosis = reached[code, outcome], domain_of(code, outcome) not in ("drug", "lab")
        has_no_better = is_diagnosis and all(types[node] not in (DISEASE, SYMPTOM) for node in nodes)
        for node in nodes:
            lead[node] += patients if has_no_better else -patients
            if patients >= inputs.min_patients:
                codes[node][code] = None
    return codes, {node for node in lead if lead[node] > 0 and types[node] == SIDE_EFFECT}


MODEL = Model(build_psevs, psev_highlights)
