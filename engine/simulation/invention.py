"""Makes up a population, with its codes and labs, for any graph."""

import re

import numpy as np
from numpy.random import Generator

from psev.core.arrays import Ints
from psev.core.codebook import HIGH, LOW
from psev.core.codes import BMI
from psev.core.graph import Graph
from psev.core.identifiers import CONDITION_TYPES, DISEASE
from psev.engine.simulation.population import Condition, Lab, Population
from psev.engine.simulation.structure import comorbidity, consequences

# Conditions and labs are dense in every chunk. Further diseases arise by chance alone.
_MOST_CONDITIONS = 200
_MOST_LABS = 40

_UNMAPPED_CODES = 5
_CHANCE_FINDINGS_PER_PERSON = 4
_RARE_SHARE = 0.02
_PATIENTS_OF_RARE_FINDING = 4
_METABOLIC = re.compile(r"obesity|type 2 diabetes|metabolic syndrome|^hypertension$", re.IGNORECASE)


def invent_population(
    graph: Graph, *, patients: int, entry_points: int, seed: int
) -> tuple[Population, list[tuple[str, int]]]:
    """A population, and the node of each code. A code ending in `#high` or `#low` is such a result."""
    random = np.random.default_rng([seed, 0])
    conditions, others = _entry_points(graph, entry_points, random)
    lab_nodes, others = np.split(others, [min(_MOST_LABS, len(others) // 10)])
    unmapped = len(graph.nodes) + np.arange(_UNMAPPED_CODES)

    # Zipf's law, with a floor so that nearly every entry point is reached.
    rare_rate = min(_PATIENTS_OF_RARE_FINDING / patients, 0.02)
    rare, common = np.split(others, [int(np.ceil(_RARE_SHARE * len(others)))])
    common = random.permutation(np.concatenate([common, unmapped]))
    zipf = 1 / (10 + np.arange(len(common)))
    background = np.zeros(len(graph.nodes) + _UNMAPPED_CODES)
    background[common] = np.maximum(_CHANCE_FINDINGS_PER_PERSON * zipf / zipf.sum(), rare_rate)
    rates = consequences(graph, background)
    background[rare] = rare_rate

    # Conditions have two codes each, as several real codes share a node.
    coded = np.concatenate([conditions, conditions, others, unmapped])
    codes = [f"SIM:C{number:05}" for number in range(len(coded))]
    labs = [_lab(number, conditions, random) for number in range(len(lab_nodes))]
    links = [(code, int(node)) for code, node in zip(codes, coded, strict=True) if node < len(graph.nodes)]
    for number, (lab, node) in enumerate(zip(labs, lab_nodes, strict=True)):
        direction = HIGH if sum(lab.shifts.values()) > 0 else LOW
        links.append((f"{lab.code}#{direction}" if number % 2 else lab.code, int(node)))

    metabolic = [int(node) for node in conditions if _METABOLIC.search(graph.nodes[node].name)]
    bmi = Lab(BMI, "kg/m2", 25.5, 0.13, 0.6, dict.fromkeys(metabolic[:4] or [int(conditions[0])], 1.3))
    population = Population(
        conditions=[_condition(int(node), rank, random) for rank, node in enumerate(conditions)],
        comorbidity=comorbidity(graph, conditions),
        consequences=rates,
        background=background,
        codes=codes,
        code_finding=coded,
        labs=[bmi, *labs],
    )
    return population, links


def _entry_points(graph: Graph, count: int, random: Generator) -> tuple[Ints, Ints]:
    """The conditions, commonest first, and the other entry points, shuffled.

    Clinical types come before the rest, and well-connected nodes before others of their type.
    """
    degree = np.bincount(np.concatenate([graph.source, graph.target]), minlength=len(graph.nodes))
    types = np.array([node.type for node in graph.nodes])
    by_degree = np.argsort(-degree, kind="stable")
    diseases = by_degree[types[by_degree] == DISEASE]
    conditions = (diseases if len(diseases) else by_degree)[: min(_MOST_CONDITIONS, max(count // 4, 1))]
    is_metabolic = np.array([bool(_METABOLIC.search(graph.nodes[node].name)) for node in conditions])
    conditions = conditions[np.lexsort((random.random(len(conditions)), ~is_metabolic))]

    rest = by_degree[~np.isin(by_degree, conditions)]
    rest = rest[np.argsort(~np.isin(types[rest], [*CONDITION_TYPES, "Compound"]), kind="stable")]
    return conditions, random.permutation(rest[: count - len(conditions)])


def _condition(node: int, rank: int, random: Generator) -> Condition:
    return Condition(node, 0.8 / (4 + rank), ageing=random.uniform(-0.2, 0.6), women=random.uniform(0.3, 0.7))


def _lab(number: int, conditions: Ints, random: Generator) -> Lab:
    """Normal is within two standard deviations. Up to three conditions move it, all the same way."""
    shifts = dict.fromkeys(random.choice(conditions, 3).tolist(), random.choice([-3.0, 3.0]))
    return Lab(f"SIMLAB:L{number:03}", "U/L", 100, 0.1, 1 / (3 + number), shifts, low=82, high=122)
