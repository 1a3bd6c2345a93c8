"""The built-in routes from abnormal LOINC results to findings and to genes."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from psev.core.codebook import ABNORMAL, HIGH, LOW, MODEL_WRITTEN, CodeBook, Link
from psev.core.codes import LOINC
from psev.core.graph import Node
from psev.loaders.mapping import files
from psev.loaders.mapping.icd import Conditions
from psev.loaders.mapping.labs.findings import Findings
from psev.loaders.mapping.labs.tables import FINDINGS, GENES, INSTEAD

# In an N or NEG row the term is what the result rules out.
_OUTCOMES = {"H": (HIGH,), "L": (LOW,), "POS": (ABNORMAL, HIGH)}


def lab_codebook(sources: Path, nodes: Sequence[Node], conditions: Conditions) -> CodeBook:
    findings = Findings(conditions)
    links: dict[str, set[Link]] = defaultdict(set)
    for test, result, term in files.read_columns(sources / files.LOINC_TO_HPO, "loincId", "outcome", "hpoTermId"):
        route = f"loinc2hpo>{MODEL_WRITTEN}" if conditions.vocabulary.labels.get(term) in INSTEAD else "loinc2hpo"
        links[test] |= {
            Link(node, route, outcome) for outcome in _OUTCOMES.get(result, ()) for node in findings.of_term(term)
        }
    for tests, low, high in FINDINGS:
        for test in tests.split():
            links[test] = {
                Link(node, MODEL_WRITTEN, outcome)
                for outcome, name in ((LOW, low), (HIGH, high))
                for node in findings.named(name)
            }
    genes = {node.name: node.id for node in nodes if node.type == "Gene"}
    for symbol in GENES.keys() & genes.keys():
        for test in GENES[symbol].split():
            links[test].add(Link(genes[symbol], MODEL_WRITTEN))
    return CodeBook({f"{LOINC}:{test}": tuple(sorted(found)) for test, found in sorted(links.items())})
