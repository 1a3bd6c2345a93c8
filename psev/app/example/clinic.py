"""The example's codes, prevalences and labs, from its data files to the simulator's terms."""

import csv
import tomllib

import numpy as np

from psev.app.example.graph import data_text
from psev.app.example.tables import Mapping
from psev.core.codes import LOINC, system_of
from psev.core.graph import Graph
from psev.core.identifiers import SYMPTOM
from psev.engine.simulation import Condition, Lab, Population, comorbidity, consequences

NO_NODE = "sssom:NoTermFound"
_SYMPTOM_BY_CHANCE = 0.01
_COMMONEST_UNMAPPED = 0.5


def code_rows() -> list[dict[str, str]]:
    lines = [line for line in data_text("codes.tsv").splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t", restval=""))


def example_mappings(graph: Graph) -> list[Mapping]:
    ids = {node.name: node.id for node in graph.nodes}
    rows = code_rows()
    mappings = [Mapping(row["code"], row["label"], row["match"], ids[row["node"]]) for row in rows if row["node"]]
    # A row about high or low results does not name the test itself, so one more does.
    tests = {row["code"].partition("#")[0]: row["label"] for row in rows if system_of(row["code"]) == LOINC}
    mapped = {mapping.code for mapping in mappings}
    return mappings + [Mapping(code, label, "related", NO_NODE) for code, label in tests.items() if code not in mapped]


def example_population(graph: Graph) -> Population:
    clinic = tomllib.loads(data_text("clinic.toml"))
    coded = [row for row in code_rows() if system_of(row["code"]) != LOINC]
    unmapped = [row["code"] for row in coded if not row["node"]]
    finding = {name: index for index, name in enumerate([node.name for node in graph.nodes] + unmapped)}

    rates = consequences(graph, np.ones(len(finding))).tolil()
    for cause, effects in clinic["rates"].items():
        for effect, rate in effects.items():
            rates[finding[cause], finding[effect]] = rate

    conditions = [Condition(finding[name], **figures) for name, figures in clinic["diseases"].items()]
    return Population(
        conditions=conditions,
        comorbidity=comorbidity(graph, np.array([each.finding for each in conditions])),
        consequences=rates.tocsr(),
        background=np.array(
            [_SYMPTOM_BY_CHANCE * (node.type == SYMPTOM) for node in graph.nodes]
            + [_COMMONEST_UNMAPPED / 8**rank for rank in range(len(unmapped))]
        ),
        codes=[row["code"] for row in coded],
        code_finding=np.array([finding[row["node"] or row["code"]] for row in coded]),
        labs=[
            Lab(code, **lab | {"shifts": {finding[name]: shift for name, shift in lab["shifts"].items()}})
            for code, lab in clinic["labs"].items()
        ],
    )
