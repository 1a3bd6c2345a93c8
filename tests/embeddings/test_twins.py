"""Records that use several diagnosis systems."""

import random

import numpy as np
import pytest
from scipy.sparse import csr_array

from psev import Workspace
from psev.app.evaluation.embeddings.quality import HIDDEN
from psev.app.models.embeddings.twins import find_twins
from psev.core.codebook import CodeBook, Link
from psev.engine.embeddings.twins import Twins, drawn
from tests.clinic import write_table
from tests.embeddings.planted import write_planted

# In each group the revisions' codes translate each other, but for the last.
GROUPS = [
    {"ICD9CM": "250.00 401.9 272.4 428.0 278.01", "ICD10CM": "E11.9 I10 E78.5 I50.9 N17.9"},
    {"ICD9CM": "493.90 477.9 486 496 786.2", "ICD10CM": "J45.909 J30.9 J18.9 J44.9 R06.02"},
    {"ICD9CM": "555.9 530.81 564.00 578.9 787.91", "ICD10CM": "K50.90 K21.9 K59.00 K92.2 R11.0"},
]
GROUPS = [{system: [f"{system}:{code}" for code in text.split()] for system, text in each.items()} for each in GROUPS]


def two_revisions(folder, people=1200, **options):
    rng, rows = random.Random(0), []
    for person in range(people):
        system = "ICD10CM" if person % 3 else "ICD9CM"
        codes = rng.sample(rng.choice(GROUPS)[system], 3) + rng.sample(rng.choice(GROUPS)[system], rng.random() < 0.3)
        rows += [(str(person), "1", *code.split(":")) for code in codes]
    write_table(write_planted(folder, **options) / "events.csv", ("person", "visit", "system", "code"), rows, ",")
    workspace = Workspace(folder)
    assert "24 codes mean the same" in str(workspace.build())
    return workspace


@pytest.mark.parametrize("trainer", ["counts", "gensim"])
def test_groups_are_found_across_revisions_and_twins_are_near(tmp_path, trainer):
    workspace = two_revisions(tmp_path, embeddings=f'trainer = "{trainer}"\ndimensions = 20')
    for old, new in (group.values() for group in GROUPS):
        for code in old + new:
            near = {item.id: item.similarity for item in workspace.similar(code, space="d2d", limit=9).items}
            assert {code, *near} == {*old, *new}
            if code in old[:-1]:
                assert near[new[old.index(code)]] > 0.9


def test_evidence_is_of_real_stays_and_genes_and_experiments_follow(sources, tmp_path):
    workspace = two_revisions(tmp_path, people=3000, sources=sources)
    near = {item.id: item for item in workspace.similar("I10", space="d2d", limit=29).items}
    assert near["ICD9CM:401.9"].similarity > 0.99 and near["ICD9CM:401.9"].stays is None
    # Within a revision a code is in 0.212 of the stays, and two of a group are in 0.104, however common the revision.
    for code, other in (("I10", "ICD10CM:E11.9"), ("401.9", "ICD9CM:250.00")):
        risks = {item.id: item.relative_risk for item in workspace.similar(code, space="d2d").items}
        assert risks[other] == pytest.approx(0.104 / 0.212**2, rel=0.15)
    for code in ("477.9", "J30.9"):
        assert workspace.similar(code, space="dag2d", type="Gene").items[0].name in ("GEN3", "GEN8")
    found = workspace.evaluate(only=["embeddings"]).items
    assert len(found) == 4 and all(np.isfinite(figure.value) for each in found for figure in each.figures)
    assert {figure.value for figure in found[0].figures if figure.measure == HIDDEN} == {1}


def test_twins_are_found_by_spelling_parent_translation_and_else_nodes():
    codes = ["ICD10CM:I25.10", "ICD10CM:I25.2", "ICD10WHO:I25.1", "ICD9CM:414.01", "LOCAL:X", "SNOMED:53741008"]
    book = CodeBook({code: (Link("DOID:3393", "file"),) for code in (codes[0], codes[5])})
    first, second = np.triu(find_twins(codes, np.ones(6, int), book).pairs.toarray()).nonzero()
    assert list(zip(first, second, strict=True)) == [(0, 2), (0, 3), (0, 5), (2, 3)]
    counts = csr_array(np.ones((2, 2)))
    assert find_twins(codes[:2], np.ones(2, int), book).mixed(counts, np.ones(2, int)) is counts


def test_twins_swap_equally_many_occurrences():
    twins = Twins(csr_array([[0, 1, 1, 0], [1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]), np.array([0, 1, 1, 1]))
    shares = twins.shares(np.array([50, 40, 10, 7]))
    expected = np.array([[0.5, 0.4, 0.1, 0], [0.5, 0.5, 0, 0], [0.5, 0, 0.5, 0], [0, 0, 0, 1]])
    assert shares.toarray() == pytest.approx(expected)
    draws = drawn(shares, np.repeat(np.arange(4), 10_000), np.random.default_rng(0)).reshape(4, -1)
    assert np.array([np.bincount(row, minlength=4) for row in draws]) / 10_000 == pytest.approx(expected, abs=0.02)


def test_codes_with_no_twin_meet_as_if_there_were_one_system():
    # Codes 0 and 3 are twins. Each system has half of the pairs, and each code has 8 of the 48.
    counts = csr_array(np.kron(np.eye(2), 4 - 4 * np.eye(3)), dtype=np.float32)
    twins = Twins(csr_array(([1, 1], ([0, 3], [3, 0])), (6, 6)), np.repeat([0, 1], 3))
    mixed = twins.mixed(counts, np.full(6, 4))
    assert mixed.dtype == np.float32
    assert mixed.toarray()[1] == pytest.approx([2, 0, 2, 2, 8 * 8 / 48, 8 * 8 / 48])
