"""What else the patients have, for each entry point and each common diagnosis that maps to no node."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, diags_array

from psev.app.models.cohorts import entry_points_of_kinds
from psev.app.models.inputs import BuildInputs
from psev.app.models.records.grouping import grouped_parts
from psev.core.arrays import Ints
from psev.core.codes import domain_of
from psev.engine.candidates.conditions import comorbidities
from psev.engine.sparse import incidence

MAX_CODES = 20_000


@dataclass(frozen=True, eq=False)
class Comorbidity:
    nodes: Ints  # (entry points,) ascending
    of_nodes: csr_array  # (entry points, entry points)
    codes: list[str]
    of_codes: csr_array  # (codes, entry points)

    @classmethod
    def of(cls, inputs: BuildInputs, *, with_codes: bool) -> "Comorbidity":
        psevs, codes = inputs.run.psevs, _unmapped_diagnoses(inputs) if with_codes else []
        of_nodes = comorbidities(psevs.restarts, psevs.population_restart, of_entry_points=True)
        of_codes = comorbidities(_restarts(inputs, codes).toarray(), psevs.population_restart, of_entry_points=False)
        return cls(psevs.nodes, of_nodes, codes, of_codes)

    def without_patients(self) -> "Comorbidity":
        return replace(self, of_nodes=0 * self.of_nodes)


def _unmapped_diagnoses(inputs: BuildInputs) -> list[str]:
    patients, book = inputs.codes.patients, inputs.codes.whole
    common = [code for code in sorted(patients) if patients[code] >= inputs.min_patients]
    unmapped = [code for code in common if domain_of(code) not in ("drug", "lab") and not book.links_of(code)]
    measured = {code for code, outcome in inputs.codes.events if outcome}
    return sorted(sorted(set(unmapped) - measured, key=lambda code: (-patients[code], code))[:MAX_CODES])


def _restarts(inputs: BuildInputs, codes: list[str]) -> csr_array:
    """As a PSEV's, each leaves out the entry points that fewer than `min_patients` of its cohort share."""
    run, records = inputs.run, inputs.run.records
    with_codes = grouped_parts(records, incidence([[kind.code] for kind in records.kinds], codes))
    patients = weight = csr_array((len(codes), len(run.psevs.nodes)))
    for of_codes, of_entry_points in zip(with_codes, grouped_parts(records, entry_points_of_kinds(run)), strict=True):
        having, has = of_codes.has().T.tocsr(), of_entry_points.has()
        patients = patients + having @ has
        weight = weight + having @ (diags_array(1 / np.maximum(np.diff(has.indptr), 1)) @ has)
    return csr_array(weight * (patients >= inputs.min_patients))
