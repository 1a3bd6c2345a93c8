"""Draws people, what they have, and the visits that record it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array, lil_array
from scipy.special import ndtr, ndtri

from psev.core.arrays import Bools, Floats, Ints
from psev.engine.simulation.population import Population

# Bounds the memory. Each chunk has its own random stream, so another size gives other patients.
CHUNK_PATIENTS = 20_000

_FIRST_DAY = int(np.datetime64("2017-01-01").astype(int))
_MEAN_DAYS_BETWEEN_VISITS = 50
_RECORDED_AGAIN = 0.4
_NEXT_CODE_RATIO = 0.25
# The part of a result's variance that stays with the person from visit to visit.
_PERSONAL_VARIANCE = 0.85


class Events(NamedTuple):
    """One row an event, by visit. A visit starts with its conditions and ends with its labs."""

    person: Ints
    visit: Ints
    day: Ints  # since 1970
    code: Ints  # positions in the population's codes, followed by its labs
    value: Floats  # NaN unless the event is a lab
    age: Ints
    female: Bools


def simulate(population: Population, patients: int, seed: int) -> Iterator[Events]:
    """The records of people numbered from 1, in chunks that each hold whole people."""
    visits = 0
    for first in range(0, patients, CHUNK_PATIENTS):
        random = np.random.default_rng([seed, 1, first])
        events = _chunk(population, min(CHUNK_PATIENTS, patients - first), random)
        yield events._replace(person=events.person + first + 1, visit=events.visit + visits + 1)
        visits += int(events.visit.max(initial=-1)) + 1


def _chunk(population: Population, people: int, random: Generator) -> Events:
    age_score = random.standard_normal(people)
    female = random.random(people) < 0.5
    conditions = _conditions(population, age_score, female, random)
    findings = _findings(population, conditions, random)

    # The ill come more often, so record size goes with everything, as it does in real records.
    visits = 1 + random.poisson(1.5 + 0.7 * np.diff(conditions.indptr))
    visitor = np.repeat(np.arange(people), visits)
    first_visit = np.cumsum(visits) - visits
    clock = np.cumsum(random.geometric(1 / _MEAN_DAYS_BETWEEN_VISITS, len(visitor)))
    elapsed = clock - clock[first_visit][visitor]
    day = _FIRST_DAY + random.integers(365, size=people)[visitor] + elapsed
    age = (18 + 70 * ndtr(0.8 * age_score)[visitor] + elapsed / 365.25).astype(np.int32)

    coded_visit, code = _recorded(population, findings, visits, random)
    lab_visit, lab, result = _measured(population, findings, visitor, random)

    is_condition = np.isin(population.code_finding, [each.finding for each in population.conditions])
    place = np.concatenate([(~is_condition[code] + random.random(len(code))) / 4, np.full(len(lab), 0.5)])
    visit = np.concatenate([coded_visit, lab_visit])
    order = np.argsort(visit + place, kind="stable")
    visit = visit[order]
    return Events(
        person=visitor[visit],
        visit=visit,
        day=day[visit],
        code=np.concatenate([code, len(population.codes) + lab])[order],
        value=np.concatenate([np.full(len(code), np.nan), result])[order],
        age=age[visit],
        female=female[visitor[visit]],
    )


def _conditions(population: Population, age_score: Floats, female: Bools, random: Generator) -> csr_array:
    """(people, findings). A person has a condition if a normal risk is in its top `prevalence`."""
    finding, prevalence, ageing, women = map(np.array, zip(*population.conditions, strict=True))
    root = np.linalg.cholesky(population.comorbidity)
    inborn = random.standard_normal((len(female), len(finding))) @ root.T
    risk = np.sqrt(1 - ageing**2) * inborn + ageing * age_score[:, None]
    threshold = -ndtri(2 * prevalence * np.stack([1 - women, women]))
    person, condition = np.nonzero(risk > threshold[female.astype(int)])
    return _pairs(person, finding[condition], (len(female), len(population.background)))


def _findings(population: Population, conditions: csr_array, random: Generator) -> csr_array:
    """(people, findings): the conditions, what they and chance bring, and what that brings in turn."""
    people = conditions.shape[0]
    everybody = csr_array(np.ones((people, 1), dtype=bool))
    by_chance = _effects(everybody, csr_array(population.background[None, :]), random)
    brought = _effects(conditions, population.consequences, random) + by_chance
    return csr_array(conditions + brought + _effects(brought, population.consequences, random))


def _effects(causes: csr_array, rates: csr_array, random: Generator) -> csr_array:
    """(people, findings). The cost is that of the effects drawn, however many are possible."""
    person, cause = causes.nonzero()
    draws = random.poisson(rates.sum(axis=1)[cause])
    effect = _choose(rates, np.repeat(cause, draws), random)
    return _pairs(np.repeat(person, draws), effect, (causes.shape[0], rates.shape[1]))


def _recorded(population: Population, findings: csr_array, visits: Ints, random: Generator) -> tuple[Ints, Ints]:
    """Visits and codes. A person's finding keeps one code, and is recorded at least once."""
    shares = _code_shares(population)
    person, finding = findings.nonzero()
    has_code = np.diff(shares.indptr)[finding] > 0
    person, code = person[has_code], _choose(shares, finding[has_code], random)

    times = 1 + random.poisson(_RECORDED_AGAIN * (visits[person] - 1))
    person, code = np.repeat(person, times), np.repeat(code, times)
    visit = (np.cumsum(visits) - visits)[person] + random.integers(visits[person])
    return _pairs(visit, code, (int(visits.sum()), len(population.codes))).nonzero()


def _code_shares(population: Population) -> csr_array:
    """(findings, codes). Each of a finding's codes is rarer than the one before."""
    codes = np.arange(len(population.codes))
    own = _pairs(population.code_finding, codes, (len(population.background), len(codes)))
    rank = codes - np.repeat(own.indptr[:-1], np.diff(own.indptr))
    return csr_array((_NEXT_CODE_RATIO**rank, own.indices, own.indptr), shape=own.shape)


def _measured(
    population: Population, findings: csr_array, visitor: Ints, random: Generator
) -> tuple[Ints, Ints, Floats]:
    """Visits, labs and results."""
    labs = population.labs
    shifts = lil_array((findings.shape[1], len(labs)))
    for column, each in enumerate(labs):
        for finding, shift in each.shifts.items():
            shifts[finding, column] = shift
    usual = (findings @ shifts.tocsr()).toarray()
    usual += np.sqrt(_PERSONAL_VARIANCE) * random.standard_normal(usual.shape)

    share, median, spread = np.array([(each.share, each.median, each.spread) for each in labs]).T
    is_made = random.random((len(visitor), len(labs))) < share
    is_made[np.diff(visitor, prepend=-1) > 0, 0] = True
    visit, lab = np.nonzero(is_made)
    score = usual[visitor[visit], lab] + np.sqrt(1 - _PERSONAL_VARIANCE) * random.standard_normal(len(lab))
    # Three significant digits for a typical result, as a laboratory would report it.
    scale = 10 ** np.maximum(2 - np.floor(np.log10(median)), 0)[lab]
    return visit, lab, np.round(median[lab] * np.exp(spread[lab] * score) * scale) / scale


def _choose(weights: csr_array, rows: Ints, random: Generator) -> Ints:
    """For each of the rows, one column, drawn in proportion to the row's weights."""
    total = np.concatenate([[0], np.cumsum(weights.data)])
    start, stop = weights.indptr[rows], weights.indptr[rows + 1]
    point = total[start] + random.random(len(rows)) * (total[stop] - total[start])
    # Rounding can put a point on the end of its row.
    return np.asarray(weights.indices[np.minimum(np.searchsorted(total, point, side="right"), stop) - 1])


def _pairs(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """True for each pair, however often it is given."""
    return csr_array((np.ones(len(rows), dtype=bool), (rows, columns)), shape=shape)
