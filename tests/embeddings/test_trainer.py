"""The mathematics, against literal loops."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from psev.engine.embeddings import networks, objective
from psev.engine.embeddings.counts import Together, both_ways, count_codes, count_pairs
from psev.engine.embeddings.layout import lay_out
from psev.engine.embeddings.measures import Riddles, by_cosine, same_group
from psev.engine.embeddings.objective import Vectors
from psev.engine.embeddings.spaces import Family, points_beside, points_of, unit
from psev.engine.embeddings.spectral import ppmi_svd
from psev.engine.embeddings.stays import Stays
from psev.engine.embeddings.training import (
    GeneProfiles,
    Training,
    d2d_objective,
    dag2d_objective,
    train_d2d,
    train_dag2d,
)

LISTS = st.lists(st.lists(st.integers(0, 7), unique=True, min_size=1), min_size=1, max_size=12)


def stays_of(lists, *, ordered=True):
    """Each person has two stays."""
    code = np.concatenate(lists).astype(np.int32)
    starts = np.cumsum([0, *map(len, lists)])
    return Stays(starts, np.arange(len(lists)) // 2, code, np.arange(len(code)) * ordered)


def literal_counts(lists, window):
    counts = np.zeros((8, 8))
    for codes in lists:
        for (here, centre), (there, context) in permutations(enumerate(codes), 2):
            counts[centre, context] += abs(here - there) <= window
    return counts


@given(LISTS, st.integers(1, 8), st.integers(0, 12))
def test_pair_counts_are_the_literal_ones_and_add_up_across_partitions(lists, window, cut):
    parts = [count_pairs(stays_of(part), 8, window) for part in (lists[:cut], lists[cut:]) if part]
    assert np.array_equal(both_ways(sum(parts[1:], parts[0])).toarray(), literal_counts(lists, window))
    unordered = count_pairs(stays_of(lists, ordered=False), 8, window)
    assert np.array_equal(both_ways(unordered).toarray(), literal_counts(lists, 99))


@given(LISTS)
def test_a_dropped_code_leaves_no_gap(lists):
    kept = stays_of(lists).renumbered(np.array([0, -1, 2, -1, 4, 5, 6, -1]))
    without = [[code for code in codes if code not in (1, 3, 7)] for codes in lists]
    assert list(kept.lists()) == [codes for codes in without if len(codes) > 1]
    assert np.array_equal(both_ways(count_pairs(kept, 8, 1)).toarray(), literal_counts(without, 1))


@given(LISTS)
def test_people_count_once_and_only_for_what_one_stay_has(lists):
    items = [{0}, {1}, {1, 2, 3}, {7}]
    members = csr_array([[int(code in item) for code in range(8)] for item in items])
    together = Together.of(stays_of(lists), members)
    for first, second in [*combinations(range(4), 2), (0, 0), (2, 2)]:
        having = [stay for stay, codes in enumerate(lists) if items[first] & {*codes} and items[second] & {*codes}]
        assert together.stays[first, second] == len(having)
        assert together.people[first, second] == len({stay // 2 for stay in having})
    assert count_codes(stays_of(lists), 8)[:, 0].tolist() == [together.stays[0, 0], together.people[0, 0]]


def literal_gradient(lists, genes_of, inputs, outputs, *, window, negatives):
    """Equation 4, which without genes is equation 2. Each negative sample is averaged over the noise."""
    noise = literal_counts(lists, window).sum(axis=1) ** 0.75
    noise /= noise.sum()
    of_inputs, of_outputs = np.zeros_like(inputs), np.zeros_like(outputs)

    def add(predictor, code, label, weight):
        slope = weight * (label - 1 / (1 + np.exp(-inputs[predictor] @ outputs[code])))
        of_inputs[predictor] += slope * outputs[code]
        of_outputs[code] += slope * inputs[predictor]

    for codes in lists:
        for (here, centre), (there, context) in permutations(enumerate(codes), 2):
            for predictor in [centre, *genes_of.get(centre, ())] * (abs(here - there) <= window):
                add(predictor, context, 1, 1)
                for _ in range(negatives):
                    for code in range(8):
                        add(predictor, code, 0, noise[code])
    return of_inputs, of_outputs


@pytest.mark.parametrize("tile", [3, 256])
@pytest.mark.parametrize("genes_of", [{}, {0: [8, 9, 10], 3: [8, 9], 5: [10, 11]}])
def test_the_gradient_is_that_of_equations_2_and_4(genes_of, tile, monkeypatch):
    monkeypatch.setattr(objective, "_TILE_ROWS", tile)
    monkeypatch.setattr(objective, "_TILE_COLUMNS", tile)
    rng = np.random.default_rng(0)
    lists = [rng.permutation(8)[: rng.integers(2, 7)].tolist() for _ in range(20)]
    counts, rows = both_ways(count_pairs(stays_of(lists), 8, 2)), np.arange(8)
    model = d2d_objective(counts, 3)
    if genes_of:
        genes = GeneProfiles.of(csr_array([[int(g in genes_of.get(c, ())) for g in range(8, 12)] for c in range(8)]))
        assert genes.of_gene.tolist() == [0, 0, 1, 2]
        model, rows = dag2d_objective(counts, genes, 3), np.append(rows, 8 + genes.of_gene)
    at = Vectors(*(rng.normal(size=(size, 5)).astype(np.float32) for size in model.counts.shape))
    wanted = literal_gradient(
        lists, genes_of, at.inputs[rows].astype(float), at.outputs.astype(float), window=2, negatives=3
    )
    found = model.gradient(at, threads=2)
    np.testing.assert_allclose(found.inputs[rows], wanted[0], rtol=1e-4, atol=1e-3)
    np.testing.assert_allclose(found.outputs, wanted[1], rtol=1e-4, atol=1e-3)


@pytest.fixture(scope="module")
def grouped():
    """600 codes in groups of 12. A stay has three codes of one group and two from anywhere."""
    rng = np.random.default_rng(1)
    drawn = np.hstack(
        [12 * rng.integers(50, size=(8000, 1)) + rng.integers(12, size=(8000, 3)), rng.integers(600, size=(8000, 2))]
    )
    return both_ways(count_pairs(stays_of([list(dict.fromkeys(row)) for row in drawn.tolist()]), 600, 5))


def test_planted_groups_and_their_genes_are_recovered_with_any_number_of_threads(grouped):
    group = np.arange(600) // 12
    # Each group's gene is tied to a third of its codes, and must be found from the others.
    is_studied = np.arange(600) % 3 == 0
    genes = GeneProfiles.of(csr_array(((group[:, None] == np.arange(50)) & is_studied[:, None]).astype(int)))
    results = []
    for threads in (1, 3):
        training = Training(dimensions=60, negatives=1, steps=20, seed=0, threads=threads)
        d2d = train_d2d(grouped, training)
        codes, profiles = train_dag2d(grouped, genes, d2d, training)
        results.append((points_of(d2d), points_of(codes) @ points_beside(codes, profiles).T))
    (points, to_genes), again = results
    assert same_group(by_cosine(points), group, np.arange(600)).mean() > 0.98
    assert (to_genes.argmax(axis=1) == group)[~is_studied].mean() > 0.98
    assert np.array_equal(points, again[0]) and np.array_equal(to_genes, again[1])


def test_training_raises_the_objective_from_its_start(grouped):
    counts = grouped.toarray()
    drawn = np.outer(counts.sum(axis=1), counts.sum(axis=1) ** 0.75 / (counts.sum(axis=1) ** 0.75).sum())

    def value(steps):
        inputs, outputs = train_d2d(grouped, Training(60, 1, steps, 0, 1))
        scores = inputs @ outputs.T
        return -(counts * np.logaddexp(0, -scores) + drawn * np.logaddexp(0, scores)).sum()

    assert value(0) < value(5) < value(20)


def test_the_svd_is_numpys(grouped):
    counts = grouped.toarray().astype(float)
    totals = counts.sum(axis=1)
    left, values, right = np.linalg.svd(
        np.log(np.maximum(counts / np.outer(totals, totals**0.75 / (totals**0.75).sum()), 1))
    )
    inputs, outputs = ppmi_svd(grouped, 50, rounds=12, seed=0, threads=2)
    np.testing.assert_allclose(inputs @ outputs.T, left[:, :50] * values[:50] @ right[:50], atol=0.02)


def test_only_a_rare_code_moves_far_towards_its_category():
    vectors = Vectors(*np.random.default_rng(0).normal(size=(2, 40, 30)).astype(np.float32))
    family = Family(np.append([0, 0], np.arange(1, 39)), np.append([5000, 5], np.arange(1, 39) * 50))
    plain, borrowed = points_of(vectors), points_of(vectors, family)
    assert borrowed[0] @ borrowed[1] > plain[0] @ plain[1] + 0.3
    assert borrowed[0] @ plain[0] > 0.999
    np.testing.assert_allclose(borrowed[2:], plain[2:], atol=1e-5)


def test_the_networks_are_their_definitions():
    has = np.random.default_rng(0).random((200, 8)) < np.linspace(0.1, 0.6, 8)
    counts = (csr_array(has.T @ has.astype(int)), has.sum(axis=0), 200)
    each = csr_array(np.eye(8))
    np.testing.assert_allclose(networks.by_phi(*counts)(each), np.corrcoef(has.T), atol=1e-9)
    assert networks.by_relative_risk(*counts)(each)[2, 5] == pytest.approx(has[has[:, 2], 5].mean() / has[:, 5].mean())


def test_a_hidden_code_is_not_shown_and_ties_get_their_chance():
    riddles = Riddles.of(stays_of([[3, 70, 9], [100, 2, 50]]), 102, seed=0)
    assert riddles.shown.sum(axis=1).tolist() == [2, 2]
    assert not riddles.shown[[0, 1], riddles.hidden].any()
    assert riddles.solved(networks.by_frequency(np.ones(102))).tolist() == [0.5, 0.5]


def test_a_layout_keeps_groups_together():
    rng, group = np.random.default_rng(0), np.arange(300) % 10
    points = unit(rng.normal(size=(10, 30))[group] + 0.5 * rng.normal(size=(300, 30)))
    places = lay_out(points @ points[:100].T)
    distances = np.linalg.norm(places[:, None] - places, axis=2) + 9 * np.eye(300)
    assert (group[distances.argsort(axis=1)[:, :20]] == group[:, None]).mean() > 0.98
    for size in (1, 2, 3):
        assert np.isfinite(lay_out(np.ones((size, size)))).all()
