"""From files to answers, against the oracles."""

import numpy as np
import pytest

from tests import clinic as made_up
from tests.conftest import built
from tests.oracles import as_vector, dense_psev, literal_restarts, transition_matrix, z_scores


class Expected:
    def __init__(self, workspace, min_patients=11):
        self.ids = workspace.vector("DOID:1").ids
        self.transition = transition_matrix(len(self.ids), made_up.edges_among(self.ids))
        self.restarts, self.left_out, self.everybody = literal_restarts(made_up.patients(), min_patients)
        self.entry_points = sorted(self.restarts)
        self.values = np.array([self.psev(self.restarts[id]) for id in self.entry_points])
        self.alone = np.array([self.psev({id: 1}) for id in self.entry_points])

    def psev(self, restart, beta=0.1):
        return dense_psev(self.transition, as_vector(restart, self.ids), beta)


@pytest.fixture(scope="module")
def expected(clinic):
    return Expected(clinic)


@pytest.mark.parametrize("min_patients", [1, 11])
def test_every_psev_is_the_papers(tmp_path, min_patients):
    workspace = built(tmp_path, min_patients=min_patients)
    expected = Expected(workspace, min_patients)
    listed = {each.id: each for each in workspace.entry_points().items}
    assert sorted(listed) == expected.entry_points
    assert ("DOID:5" in listed) == (min_patients == 1)
    for id, values, z in zip(expected.entry_points, expected.values, z_scores(expected.values), strict=True):
        assert np.abs(workspace.vector(id).to_numpy() - values).sum() < 1e-4
        assert workspace.vector(id, score="z").values == pytest.approx(z, abs=2e-3)
        assert listed[id].patients == sum(id in patient for patient in made_up.patients())
        assert -1e-9 < listed[id].weight_left_out - expected.left_out[id] <= 0.01


@pytest.mark.parametrize("score", ["z", "value"])
def test_ranks_are_within_type_with_and_without_patients(clinic, expected, score):
    scale = z_scores if score == "z" else np.asarray
    for row, id in enumerate(expected.entry_points):
        items = clinic.rank(id, score=score).items
        assert items == sorted(items, key=lambda item: (-getattr(item, score), item.id))
        for field, scores in (("rank", scale(expected.values)), ("rank_without_patients", scale(expected.alone))):
            for type in {item.type for item in items}:
                ranked = sorted((getattr(i, field), expected.ids.index(i.id)) for i in items if i.type == type)
                assert [rank for rank, _ in ranked] == list(range(1, len(ranked) + 1))
                assert (np.diff(scores[row, [node for _, node in ranked]]) < (2e-3 if score == "z" else 1e-5)).all()


def test_filters_and_pages_cut_the_one_ranking(clinic):
    genes = [item for item in clinic.rank("DOID:1").items if item.type == "Gene"]
    assert clinic.rank("DOID:1", type="genes", limit=3, offset=2).items == genes[2:5]
    new = clinic.rank("DOID:1", type="Gene", known=False, offset=1)
    assert (new.total, new.items) == (9, [item for item in genes if not item.links][1:])
    assert {item.name: item.links for item in clinic.rank("DOID:1", type="Gene", known=True).items} == {
        "GEN1": ["ASSOCIATES_DaG", "UPREGULATES_DuG"],
        "GEN2": ["ASSOCIATES_DaG"],
        "GEN3": ["ASSOCIATES_DaG"],
    }
    assert clinic.rank("DOID:1", offset=999).items == clinic.rank("DOID:1", limit=0).items == []


def test_neighbours_are_by_the_cosine_of_z_scores(clinic, expected):
    z = z_scores(expected.values)
    z /= np.linalg.norm(z, axis=1, keepdims=True)
    cosines = dict(zip(expected.entry_points, z @ z[0], strict=True))
    del cosines["DOID:1"]
    items = clinic.similar("DOID:1", type="all").items
    assert [item.id for item in items] == sorted(cosines, key=cosines.get, reverse=True)
    assert {item.id: item.similarity for item in items} == pytest.approx(cosines, abs=1e-3)
    assert [item.id for item in clinic.similar("DOID:1", known=True).items] == ["DOID:2"]


def test_a_condition_known_only_as_a_side_effect_says_so_and_counts_as_a_disease(clinic):
    ranking = clinic.rank("pump failure", type="Compound", limit=1)
    assert "only as a side effect" in ranking.query.note
    assert ranking.items[0].links == ["CAUSES_CcSE"]
    assert not clinic.rank("UMLS:C1").query.side_effect_only
    assert {item.id for item in clinic.similar("DOID:1", type="Disease").items} == {
        "DOID:2",
        "DOID:3",
        "DOID:4",
        "UMLS:C2",
    }
    assert {item.type for item in clinic.similar("UMLS:C2").items} == {"Disease"}


def test_shares_add_up_to_the_value_above_the_populations(clinic, expected):
    population = expected.psev(expected.everybody)
    for row, source in enumerate(expected.entry_points):
        for node, target in enumerate(expected.ids):
            explained = clinic.explain(source, target, paths=0, limit=99)
            shares = [item.share for item in explained.items]
            assert shares == sorted(shares, reverse=True)
            assert sum(shares) == pytest.approx(explained.excess, abs=1e-12)
            assert explained.excess == pytest.approx(expected.values[row, node] - population[node], abs=2e-5)
            assert explained.value == pytest.approx(clinic.vector(source).values[node], rel=1e-5)
    page = clinic.explain("DOID:1", "GEN2", limit=2)
    assert page.rest
    assert sum(item.share for item in page.items) + page.rest == pytest.approx(page.excess)


def test_each_share_is_its_own_entry_points(clinic, expected):
    walks = 0.1 * np.linalg.inv(np.eye(len(expected.ids)) - 0.9 * expected.transition)
    cohort, everybody = (as_vector(each, expected.ids) for each in (expected.restarts["DOID:2"], expected.everybody))
    shares = walks[expected.ids.index("NCBIGene:4")] * (
        cohort / (walks @ cohort).sum() - everybody / (walks @ everybody).sum()
    )
    for item in clinic.explain("DOID:2", "GEN4").items:
        assert item.share == pytest.approx(shares[expected.ids.index(item.id)], abs=1e-5)
        assert item.paths == clinic.paths(item.id, "GEN4", limit=3).items


@pytest.mark.parametrize("target", ["NCBIGene:2", "NCBIGene:5", "DOID:4"])
def test_the_papers_variant_matches_a_second_basis(clinic, expected, target):
    entry_points = expected.entry_points
    weights = z_scores(np.array([as_vector(expected.restarts[id], entry_points) for id in entry_points]))
    reach = np.array([expected.psev({id: 1}, 0.33)[expected.ids.index(target)] for id in entry_points])
    for source, contributions in zip(entry_points, weights * reach, strict=True):
        top = [(entry_points[contributions.argmax()], pytest.approx(contributions.max(), abs=1e-3))]
        found = [(item.id, item.share) for item in clinic.explain(source, target, method="paper").items]
        assert found == (top if contributions.max() > 1e-9 else [])


def test_paths_show_types_and_direction_with_the_hub_last(clinic):
    assert [str(path) for path in clinic.paths("alpha disease", "GEN9").items] == [
        "alpha disease -ASSOCIATES_DaG-> GEN2 <-REGULATES_GrG- GEN9",
        "alpha disease -LOCALIZES_DlA-> hub -EXPRESSES_AeG-> GEN9",
    ]
    assert clinic.paths("alpha disease", "GEN9").items[0].probability == pytest.approx(1 / 6 / 4)


def test_paths_can_leave_out_the_direct_edge_or_edge_types(clinic):
    def found(**options):
        return [str(path) for path in clinic.paths("DOID:1", "GEN1", **options).items]

    assert found() == ["alpha disease -ASSOCIATES_DaG|UPREGULATES_DuG-> GEN1"]
    assert found(exclude=["dag"]) == ["alpha disease -UPREGULATES_DuG-> GEN1"]
    around = ["alpha disease -LOCALIZES_DlA-> hub -EXPRESSES_AeG-> GEN1"]
    assert found(direct=False) == found(exclude=["ASSOCIATES_DaG,upregulates"]) == around
    assert found(direct=False, exclude=["AeG"]) == []
