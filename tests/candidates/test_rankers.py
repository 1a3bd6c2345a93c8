import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from psev.app.models.candidates.known import known_of
from psev.core.errors import TooLittleDataError
from psev.engine.candidates.background import Background
from psev.engine.candidates.choice import Choice, fit_weights
from psev.engine.candidates.genetics import Genetics
from psev.engine.candidates.history import exercises
from psev.engine.candidates.ridge import FOLDS, gene_folds, held_out_fit
from psev.engine.candidates.words import Names
from psev.engine.evaluation.folds import Recovery
from tests.candidates.world import (
    DISEASES,
    GENES,
    background_edges,
    disease,
    gene,
    graph_of,
    lead,
    leads_of,
    link_edges,
    training,
)

EDGES = background_edges() + link_edges()


def graph_scores(edges):
    trained = training(edges)
    return np.array([trained.graph_ranker.scores(trained.condition(each)).total for each in range(DISEASES)])


def known(edges, rows=()):
    graph = graph_of(edges)
    return known_of(graph, Background(graph), leads_of(list(rows)))


def test_the_ridge_is_scikit_learns_on_the_other_folds():
    rng = np.random.default_rng(0)
    features, labels = rng.normal(size=(80, 6)).astype(np.float32), rng.random((3, 80)) < 0.3
    fitted, folds = held_out_fit(csr_array(features), labels, 1), gene_folds(80)
    for fold in range(FOLDS):
        seen = labels.T[folds != fold]
        oracle = Ridge(7, fit_intercept=False).fit(features[folds != fold], seen / np.sqrt(seen.sum(axis=0) + 10))
        assert fitted.T[folds == fold] == pytest.approx(oracle.predict(features[folds == fold]), abs=1e-5)


def test_the_logit_finds_the_weights_that_drew_the_answers_and_keeps_evidence_from_going_negative():
    rng, choices = np.random.default_rng(0), []
    for query in range(150):
        features = rng.normal(size=(3, 4000))
        answers = np.isin(np.arange(4000), np.argsort(-([1, -1, -0.5] @ features + rng.gumbel(size=4000)))[:20])
        choices.append(Choice.drawn(features, answers, np.zeros(4000, bool), [query]))
    assert fit_weights(choices, 2, 1) == pytest.approx([1, 0, -0.5], abs=0.08)


def test_no_feature_comes_from_a_deleted_edge():
    telling = [(disease(0), "DrD", disease(1)), (gene(3), "GWAS_DgG", disease(2)), ("S:0-0", "HAS", gene(4))]
    whole, bare = Background(graph_of(EDGES + telling)), Background(graph_of(background_edges()))
    assert np.array_equal(whole.gene_profiles.toarray(), bare.gene_profiles.toarray())
    assert np.array_equal(whole.likeness(whole.diseases)[0], bare.likeness(bare.diseases)[0])
    assert np.array_equal(whole.gene_sets[1].toarray(), bare.gene_sets[1].toarray())


def test_a_pair_is_scored_without_any_label_of_its_disease_or_of_its_genes_fold():
    in_fold = gene_folds(GENES) == 0
    changed = {gene(g) for g in np.flatnonzero(in_fold)}
    edges = background_edges() + [edge for edge in link_edges() if edge[0] != disease(5) and edge[2] not in changed]
    edges += [(disease(5), "DaG", gene(g)) for g in range(50)] + [(disease(7), "DaG", id) for id in changed]
    before, after = graph_scores(EDGES), graph_scores(edges)
    assert after[5, in_fold] == pytest.approx(before[5, in_fold], abs=1e-4)
    assert not np.allclose(after[5, ~in_fold], before[5, ~in_fold], atol=0.01)
    assert not np.allclose(after[6, in_fold], before[6, in_fold], atol=0.01)


def test_planted_families_are_found_and_random_labels_are_not():
    rng = np.random.default_rng(0)
    random_links = [(disease(d), "DaG", gene(g)) for d in range(DISEASES) for g in rng.permutation(GENES)[:20]]
    found = []
    for edges in (EDGES, background_edges() + random_links):
        recovery, scores = Recovery(known(edges).links.toarray() > 0), graph_scores(edges)
        found.append((recovery.hits(scores).fold, recovery.wrong_hits(scores).fold))
    # A quarter of the genes are of the family, so 4 is the most that can be had.
    assert found[0][0] > 3 > 1.5 > found[0][1]
    assert found[1] == pytest.approx((1, 1), abs=0.5)


def dated_world():
    """Each disease is found, year by year, to have the genes that one measurement had from the start."""
    rng, rows, edges = np.random.default_rng(0), [], list(EDGES)
    measured = {d: rng.permutation(GENES)[:30].tolist() for d in range(DISEASES)}
    for d, genes in measured.items():
        rows += [lead(f"measure{d}", g, 2000) for g in genes]
        rows += [lead(f"illness{d}", g, 2001 + place // 2, d) for place, g in enumerate(genes[:20])]
        edges += [(disease(d), "GWAS_DgG", gene(g)) for g in genes[:20]]
    return edges, rows, measured


def test_an_exercise_holds_nothing_of_its_answers():
    edges, rows, _ = dated_world()
    for catalog, expected in ((rows, "dates"), (rows[:50], "hidden links")):
        taught_by, lessons = exercises(known(edges, catalog))
        assert (taught_by, len(lessons)) == (expected, 3)
        for lesson in lessons:
            seen = lesson.known.links + lesson.known.catalog.disease_genes(GENES)
            assert lesson.answers.nnz > 50
            assert not (lesson.answers * seen).nnz


def test_the_discovery_ranker_learns_from_the_past_what_comes_next_with_any_number_of_threads():
    edges, rows, measured = dated_world()
    scores = []
    for threads in (1, 3):
        trained = training(edges, rows, threads)
        scores.append([trained.discovery_ranker.scores(trained.condition(each)) for each in range(DISEASES)])
    assert all(np.array_equal(one.total, other.total) for one, other in zip(*scores, strict=True))
    for d, each in enumerate(scores[0]):
        unlinked = [g for g in np.argsort(-each.total) if not trained.condition(d).genes[g]]
        assert len(set(unlinked[:10]) & set(measured[d][20:])) >= 7
        assert max(each.parts, key=lambda part: each.parts[part][unlinked[0]]) == "related_traits"
    assert np.mean([each.specific for each in scores[0]], axis=0) == pytest.approx(0, abs=1e-3)


def test_closeness_and_span_are_as_worked_out_by_hand():
    places = [(0, 1e9), (0, 1e9 + 4e4), (0, 1e9 + 6e4), (1, 1e9 + 1.04e6), (2, 1e9 + 9e6), (3, 2e9), (4, None)]
    genetics = Genetics.of(known(EDGES, [lead("t", g, 2000, place=place) for g, place in places]))
    assert dict(genetics.nearby.todok().items()) == pytest.approx({(0, 1): np.exp(-1), (1, 0): np.exp(-1)})
    assert genetics.general[2, :2] == pytest.approx([np.log(1 + 3), 0])


@given(st.lists(st.text(max_size=20), max_size=5), st.text(max_size=20))
def test_a_likeness_of_names_is_a_cosine(names, text):
    likeness = Names.of([*names, text + " kidney"]).likeness(text + " Kidneys")
    assert likeness[-1] == pytest.approx(1, abs=1e-5)
    assert ((likeness >= 0) & (likeness < 1.0001)).all()


def test_too_few_diseases_with_genes_are_refused_with_the_reason():
    with pytest.raises(TooLittleDataError, match="has 2 among 400"):
        training(background_edges() + link_edges()[:40])


def test_a_graph_of_nothing_but_links_still_gives_finite_scores():
    trained = training(link_edges())
    for ranker in (trained.graph_ranker, trained.discovery_ranker):
        assert np.isfinite(ranker.scores(trained.as_code(0)).total + ranker.scores(trained.condition(0)).total).all()
