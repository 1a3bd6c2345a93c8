import pytest

from psev.core.codes import code_curie
from psev.loaders.mapping.labs.tables import FINDINGS, GENES, INSTEAD


@pytest.mark.parametrize(
    ("code", "has", "lacks"),
    [
        ("E119", "type 2 diabetes mellitus", "type 1 diabetes mellitus"),
        ("E14.9", "diabetes mellitus", "type 2 diabetes mellitus"),
        ("K58.1", "irritable bowel syndrome", "constipation"),
        ("I12.9", "hypertension", "chronic kidney failure"),
        ("I50.0", "cardiac failure congestive", "hypertension"),
        ("J45.0", "asthma", "status asthmaticus"),
        ("F00.1", "alzheimer's disease", "vascular dementia"),
        ("C50.41", "breast cancer", "metastasis"),
    ],
)
def test_who_codes_keep_their_own_meaning(builtin, called, code, has, lacks):
    reached = called(builtin.codebook.nodes_of(code_curie("ICD10WHO", code)))
    assert has in reached
    assert lacks not in reached


@pytest.mark.parametrize("code", ["R65.2", "K55.3", "F17.1", "Z80.3"])
def test_who_codes_do_not_borrow_another_meaning(builtin, code):
    assert builtin.codebook.nodes_of(f"ICD10WHO:{code}") == []


@pytest.mark.parametrize(("code", "node"), [("44054006", "DOID:9352"), ("24700007", "DOID:2377")])
def test_a_snomed_code_needs_no_name_if_an_ontology_matches_it(builtin, code, node):
    assert node in builtin.codebook.nodes_of(f"SNOMED:{code}")


@pytest.mark.parametrize(
    "name",
    [
        *("History of asthma", "H/O: asthma", "FH: Asthma", "Family history of asthma (situation)", "Asthma resolved"),
        *("Suspected asthma", "Possible asthma", "?asthma", "No asthma", "Mother with asthma", "At risk of asthma"),
        *("Asthma screening", "Asthma (situation)", "Vaccination against hepatitis", "Asthma in remission"),
    ],
)
def test_a_name_of_no_present_condition_reaches_nothing(builtin, name):
    assert builtin.conditions.named("Severe asthma (disorder)")
    assert builtin.conditions.named(name) == ()


@pytest.mark.parametrize(
    ("test", "outcome", "reached"),
    [
        ("2345-7", "high", {"hyperglycaemia"}),
        ("2345-7", "low", {"hypoglycaemia"}),
        ("2345-7", "abnormal", set()),
        ("2345-7", "normal", set()),
        ("1742-6", "high", {"alanine aminotransferase increased", "gpt"}),
        ("1742-6", "normal", set()),
        ("20454-5", "abnormal", {"proteinuria"}),
        ("20454-5", "low", set()),
        ("5803-2", "high", {"ph urine increased"}),
        ("3040-3", "high", {"lipase increased", "pnlip"}),
    ],
)
def test_a_result_reaches_the_findings_of_its_direction(builtin, called, test, outcome, reached):
    assert called(builtin.codebook.nodes_of(f"LOINC:{test}", outcome)) == reached


def test_no_result_is_a_disease(builtin, nodes):
    linked = {link.node for code, links in builtin.codebook.links.items() if "LOINC" in code for link in links}
    assert {node.type for node in nodes if node.id in linked} == {"Gene", "SideEffect", "Symptom"}


def test_the_lab_tables_name_real_tests_terms_and_nodes(builtin, nodes):
    for test in " ".join([*GENES.values(), *(row[0] for row in FINDINGS)]).split():
        digits = [int(digit) for digit in reversed(test.replace("-", ""))]
        assert sum(sum(divmod(digit * (1 + at % 2), 10)) for at, digit in enumerate(digits)) % 10 == 0, test
    assert set(GENES) <= {node.name for node in nodes}
    assert set(INSTEAD) <= set(builtin.conditions.vocabulary.labels.values())
    findings = filter(None, [*INSTEAD.values(), *(name for row in FINDINGS for name in row[1:])])
    assert [name for name in findings if not builtin.conditions.named(name)] == []
