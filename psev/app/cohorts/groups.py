"""The people whom a query is about, as the walk sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array

from psev.app.cohorts.naming import first_few
from psev.app.cohorts.own_moments import own_moments
from psev.app.cohorts.selection import Selector
from psev.app.models.cohorts import Patients, Population
from psev.app.queries.entry_points import BY_SIDE_EFFECT
from psev.app.storage.run import Run
from psev.core.arrays import Bools, Floats, Ints
from psev.core.codebook import NORMAL, UNJUDGED
from psev.core.comparisons import ADJUSTMENTS, Adjustment
from psev.core.identifiers import SIDE_EFFECT
from psev.core.privacy import shown_count
from psev.engine.cohorts.comparison import Moments, Null, q_values
from psev.engine.cohorts.strata import Strata, comparable
from psev.engine.psev.vectors import mixing_weights

_MEANING_OF_Q = (
    "A small q says that these patients' records differ in entry points near a node. "
    "It does not say that the node, or a gene, is involved in their condition."
)


class Walkers:
    """Make it after every criterion is selected, so that it knows the defining entry points."""

    def __init__(self, run: Run, selector: Selector, without_defining: bool) -> None:
        self.run = run
        self._selector = selector
        self.population = Population.of(run)
        kinds = sorted(selector.defining)
        self._defining: Ints = np.unique(self.population.leads_to[kinds].indices)
        """The rows of the entry points that the criteria lead to."""
        patients = self.population.patients
        self.patients = self._without(patients, kinds) if without_defining and kinds else patients
        self.left_out = tuple(self._defining.tolist()) if without_defining else ()

    def among(self, members: Bools, what: str, *, quietly: bool = False) -> Ints:
        """Those who have an entry point. Only they have a restart."""
        self._selector.require_enough(members, what)
        kept = members & (self.patients.entry_counts > 0)
        self._selector.require_enough(kept, f"{what}, less those whose records lead to no entry point,")
        if not quietly and (lacking := int(np.count_nonzero(members) - np.count_nonzero(kept))):
            count = shown_count(lacking, self.run.min_patients)
            self._selector.note(f"{what} has {count} patients with no entry point, who count in no score.")
        return np.flatnonzero(kept)

    def weights(self, people: Ints) -> Floats:
        """Their product with the basis is the PSEV of these people."""
        return mixing_weights(self.patients.mean_restart(people), self.run.psevs.basis_sums).astype(np.float32)

    def defining_in(self, weights: Floats) -> Ints:
        """The rows of the defining entry points that have weight here. It warns of them, or says that they are gone."""
        rows: Ints = self._defining[weights[self._defining] > 0]
        if len(rows):
            names = self._names(rows[weights[rows].argsort()[::-1]])
            self._selector.note(f"The criteria themselves lead to {names}, so nodes near that score high by design.")
            if any(self.run.graph.types[node] == SIDE_EFFECT for node in self.run.psevs.nodes[rows]):
                self._selector.note(f"The graph has such a condition as a side effect, {BY_SIDE_EFFECT}")
        elif self.patients is not self.population.patients and len(self._defining):
            self._selector.note(f"Left out of every record, as the criteria lead there: {self._names(self._defining)}.")
        return rows

    def _names(self, rows: Ints) -> str:
        return first_few([self.run.graph.names[node] for node in self.run.psevs.nodes[rows]])

    def _without(self, patients: Patients, kinds: list[int]) -> Patients:
        """As if nobody had the defining entry points, nor the defining codes in the size of their record."""
        records = self.run.records
        is_kept = np.ones(patients.has.shape[1])
        is_kept[self._defining] = 0
        has = csr_array(patients.has @ diags_array(is_kept))
        has.eliminate_zeros()
        has.sort_indices()
        counted = [kind for kind in kinds if records.kinds[kind].outcome not in (NORMAL, UNJUDGED)]
        events = records.events(counted)
        _, code = np.unique([kind.code for kind in records.kinds], return_inverse=True)
        pairs = np.unique(events.person.astype(np.int64) * len(code) + code[events.kind])
        record_size = patients.record_size - np.bincount(pairs // len(code), minlength=records.people)
        return replace(patients, has=has, record_size=record_size)


class Association:
    """How each node's score goes with a value of the patients: their membership of a cohort, or a measurement."""

    def __init__(
        self, walkers: Walkers, people: Ints, values: Floats, adjust: Sequence[Adjustment], *, is_cohort: bool
    ) -> None:
        self._run, self._patients, population = walkers.run, walkers.patients, walkers.population
        self._values, self._is_cohort, self._left_out = values, is_cohort, walkers.left_out
        variables = self._patients.variables(adjust)
        is_stored = (
            self._patients is population.patients
            and len(people) == len(population.strata.people)
            and set(adjust) == set(ADJUSTMENTS)
        )
        self._stored = population.moments if is_stored else None
        self.strata = population.strata if is_stored else Strata.of(people, variables)
        self.adjusted_for = [
            name for name in ADJUSTMENTS if name in adjust and self._patients.variables([name])[0].any()
        ]
        self._counts = np.ones(len(people))
        if is_cohort:
            self._counts *= comparable(values > 0, (variable.take(people) for variable in variables))
        self.weights = self.strata.centred(values, self._counts)
        sides = (self.weights > 0, self.weights < 0)
        if min(map(np.count_nonzero, sides)) < (self._run.min_patients + 1) // 2:
            self.weights[:] = 0  # A handful of matches would stand for the whole cohort.
        self.is_compared: Bools = self.weights != 0
        """(people,) Whether a patient's stratum holds anybody to set them against."""
        self._scales: dict[int, Floats] = {}

    def explain_in(self, selector: Selector, others: str | None) -> None:
        """Say what was compared, and what that shows."""
        names = ", ".join(self.adjusted_for).replace("_", " ")
        how = f"among patients alike in {names}" if names else "with no adjustment"
        selector.note(f"The effect is {f'against {others}' if others else 'a correlation'}, {how}.")
        subjects = self._values > 0 if self._is_cohort else np.ones(len(self._values), bool)
        alone = int(np.count_nonzero(subjects & ~self.is_compared))
        if not self.is_compared.any():
            selector.note(
                "Too few patients have anybody alike to be compared with, so there are no effects. Adjust for less."
            )
        elif alone:
            count = shown_count(alone, self._run.min_patients)
            selector.note(f"Patients with nobody alike to be compared with, who count in no effect: {count}.")
        selector.note(_MEANING_OF_Q)

    def test(self, nodes: slice) -> tuple[Floats, Floats, Floats]:
        """The effect, p and q of these nodes."""
        null = Null.of(self.weights, self.strata, self._moments(nodes))
        # This makes the effect a difference in standard deviations for a cohort, and a correlation for a measurement.
        if self._is_cohort:
            worth = float(self.weights @ self.weights)
        else:
            worth = self.is_compared.sum() - len(np.unique(self.strata.stratum[self.is_compared]))
        self._scales[nodes.start] = null.scale / np.sqrt(max(worth, 1e-9))
        statistic = self._restart @ self._run.psevs.basis[:, nodes]
        p = null.p(statistic)
        return statistic * self._scales[nodes.start], p, q_values(p)

    def resampled_effects(self, nodes: slice, draws: Iterable[Ints]) -> Floats:
        """After `test`. Each draw says how often each patient counts."""
        weights = (self.strata.centred(self._values, self._counts * draw) for draw in draws)
        restarts = np.array([self._patients.restart(self.strata.people, each) for each in weights], np.float32)
        effects: Floats = restarts @ self._run.psevs.basis[:, nodes] * self._scales[nodes.start]
        return effects

    @cached_property
    def _restart(self) -> Floats:
        rows = np.flatnonzero(self.is_compared)
        return self._patients.restart(self.strata.people[rows], self.weights[rows]).astype(np.float32)

    def _moments(self, nodes: slice) -> Moments:
        if self._stored:
            return self._stored.of(nodes)
        # Two cohorts are exchangeable with each other, not with everybody, so they need moments of their own.
        return own_moments(self._run, self._patients.has, self._left_out, self.strata, nodes)
