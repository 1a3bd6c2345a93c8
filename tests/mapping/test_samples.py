import pytest

from benchmarks.mapping_samples import ingredient_judge, read_sample
from psev.loaders import mapping


@pytest.fixture
def sample_of(sources, nodes, builtin, monkeypatch):
    monkeypatch.setattr(mapping, "Builtin", lambda *_: builtin)
    return lambda folder: read_sample(sources, nodes, folder)


def share_mapped(sample, counts=bool):
    events = {code: count for (code, _), count in sample.events("drug").items() if counts(sample.name(code))}
    return sum(count for code, count in events.items() if sample.book.nodes_of(code)) / sum(events.values())


def test_most_named_nhanes_prescriptions_reach_a_compound(sample_of):
    assert share_mapped(sample_of("nhanes")) >= 0.92


@pytest.mark.parametrize("folder", ["mimic-iv-demo", "omop-synthea27nj", "fhir-bulk", "fhir-bundles"])
def test_nearly_all_prescriptions_of_a_compound_reach_it(sample_of, nodes, folder):
    assert share_mapped(sample_of(folder), ingredient_judge(nodes)) >= 0.95


def test_product_codes_with_no_vocabulary_get_advice(sample_of):
    sample = sample_of("mimic-iv-demo-omop")
    assert any("DRUG_STRENGTH" in note for note in mapping.advice([sample.extract], sample.book))
