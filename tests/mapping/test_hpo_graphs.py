from psev.core.graph import Node
from psev.loaders.mapping.icd import Conditions


def test_a_code_reaches_an_hpo_finding_but_no_qualifier(sources):
    nodes = [Node("HP:0003584", "Late onset", "Symptom"), Node("HP:0002315", "Headache", "Symptom")]
    book = Conditions(sources, nodes).modifications()
    assert (book.nodes_of("ICD10CM:G30.1"), book.nodes_of("ICD9CM:784.0")) == ([], ["HP:0002315"])
