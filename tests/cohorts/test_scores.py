"""A cohort's PSEV, trend and explanation against a dense solve."""

import numpy as np
import pytest
from scipy.stats import linregress

from psev import Workspace
from tests.clinic import edges_among
from tests.cohorts.diary import PEOPLE, SUGAR, entry_points, meets
from tests.oracles import as_vector, dense_psev, transition_matrix

AGED = {"all": [{"has": ["ICD10CM:B00"]}, {"attribute": "age", "min": 17}]}


def solved(workspace, people, without=()):
    ids = workspace.run.graph.ids
    sets = [nodes for person in people if (nodes := entry_points(person) - set(without))]
    restart = np.mean([as_vector(dict.fromkeys(nodes, 1 / len(nodes)), ids) for nodes in sets], axis=0)
    return dict(zip(ids, dense_psev(transition_matrix(len(ids), edges_among(ids)), restart), strict=True))


def members(cohort):
    return [person for person in PEOPLE.values() if meets(person, cohort)]


def column(result, name):
    return {item.id: getattr(item, name) for item in result.items}


def test_a_cohorts_psev_is_the_direct_solve(exact):
    result = exact.cohort(AGED)
    assert result.patients == len(members(AGED))
    assert column(result, "value") == pytest.approx(solved(exact, members(AGED)), abs=2e-5)
    effects = [item.effect for item in result.items]
    assert effects == sorted(effects, reverse=True)


def test_an_entry_points_cohort_is_its_stored_psev(exact):
    for stored in exact.entry_points().items:
        ranking, result = exact.rank(stored.id), exact.cohort(stored.id, statistics=False)
        assert result.patients == stored.patients
        assert sum(abs(column(result, "value")[item.id] - item.value) for item in ranking.items) < 1e-4
        assert column(result, "z") == pytest.approx(column(ranking, "z"), abs=1e-3)


def test_what_the_defining_entry_points_give_is_marked_and_can_be_left_out(exact):
    result = exact.cohort(AGED)
    assert [node.id for node in result.defining] == ["DOID:2"]
    assert column(result, "from_defining")["DOID:2"] > 0.5
    assert column(result, "from_defining")["DOID:4"] == 0
    assert column(result, "links")["NCBIGene:4"] == ["ASSOCIATES_DaG"]
    assert all(not item.links for item in exact.cohort(AGED, known=False).items)
    without = exact.cohort(AGED, without_defining=True)
    assert column(without, "value") == pytest.approx(solved(exact, members(AGED), ["DOID:2"]), abs=2e-5)
    # The diary's codes are independent, so nothing else marks the cohort.
    assert min(column(result, "q").values()) < 1e-6 < 0.05 < min(column(without, "q").values())


def test_the_unadjusted_effect_is_a_standardised_difference(exact):
    versus = {"has": ["ICD10CM:I50.9"]}
    result = exact.cohort(AGED, versus=versus, adjust=[])
    first = [each for each in members(AGED) if entry_points(each)]
    second = [each for each in members(versus) if not meets(each, AGED)]
    assert result.versus.patients == len(second) < len(members(versus))
    assert "in both groups" in result.notes[0]
    ids = exact.run.graph.ids
    walk = 0.1 * np.linalg.inv(np.eye(len(ids)) - 0.9 * transition_matrix(len(ids), edges_among(ids)))
    one, other = (
        np.array([walk[:, [ids.index(node) for node in entry_points(each)]].mean(axis=1) for each in group])
        for group in (first, second)
    )
    spread = np.concatenate([one, other]).std(axis=0, ddof=1)
    expected = (one.mean(axis=0) - other.mean(axis=0)) / np.where(spread > 0, spread, 1)
    assert column(result, "effect") == pytest.approx(dict(zip(ids, expected, strict=True)), abs=2e-3)


@pytest.mark.parametrize("score", ["effect", "z"])
def test_a_clear_leader_has_a_narrow_interval_and_a_chance_one_a_wide_one(exact, score):
    clear = exact.cohort("ICD10CM:B00", type="Disease", intervals=True, score=score, limit=1)
    assert [(item.id, item.rank_low, item.rank_high) for item in clear.items] == [("DOID:2", 1, 1)]
    chance = exact.cohort({"people": list(PEOPLE)[:30]}, type="Gene", intervals=True, score=score, limit=1)
    assert chance.items[0].rank_high > 3


def test_shares_add_up_to_the_difference(exact):
    versus = {"not": {"has": ["ICD10CM:B00"]}}
    why = exact.explain_cohort(AGED, "GEN4", versus=versus, limit=2)
    expected = solved(exact, members(AGED))["NCBIGene:4"] - solved(exact, members(versus))["NCBIGene:4"]
    assert sum(item.share for item in why.items) + why.rest == pytest.approx(expected, abs=1e-5)
    assert (why.items[0].id, str(why.items[0].paths[0])) == ("DOID:2", "beta disease -ASSOCIATES_DaG-> GEN4")
    everybody = exact.explain_cohort(AGED, "GEN4").population_value
    assert everybody == pytest.approx(solved(exact, PEOPLE.values())["NCBIGene:4"], abs=1e-5)


def test_a_trend_groups_ranks_and_regresses(exact):
    variable = {"value": SUGAR, "pick": "max"}
    result = exact.trend(variable, bounds=[100, 120], type="Disease", follow=["GEN8"], adjust=[])
    ranges = ({"max": 99}, {"min": 100, "max": 119}, {"min": 120})
    groups = [[each for each in members(variable | bounds) if entry_points(each)] for bounds in ranges]
    highest = [[max(value or 0 for _, _, value in each["events"]) for each in group] for group in groups]
    assert [(group.patients, group.mean) for group in result.groups] == [
        (len(g), pytest.approx(np.mean(g))) for g in highest
    ]
    # A high sugar leads to DOID:6, whose gene is GEN8.
    top = result.items[0]
    assert (top.id, top.ranks[-1], result.followed[0].ranks[-1], result.defining[0].id) == ("DOID:6", 1, 1, "DOID:6")
    line = linregress([group.mean for group in result.groups], top.ranks)
    assert (top.slope, top.r) == pytest.approx((-line.slope, -line.rvalue))
    ids = exact.run.graph.ids
    walk = np.linalg.inv(np.eye(len(ids)) - 0.9 * transition_matrix(len(ids), edges_among(ids)))[ids.index("DOID:6")]
    own = [np.mean([walk[ids.index(node)] for node in entry_points(each)]) for group in groups for each in group]
    assert top.effect == pytest.approx(np.corrcoef(np.concatenate(highest), own)[0, 1], abs=1e-3)


def test_quantiles_keep_equal_values_together(exact):
    result = exact.trend("age", quantiles=20)
    assert [group.mean for group in result.groups] == [0, 17, 40, 64, 65, 90]
    assert result.adjusted_for == ["record_size", "sex"]


def test_an_answer_does_not_depend_on_earlier_questions(diary):
    base = {"cohort": AGED, "versus": {"not": "B00"}, "adjust": "none"}
    changes = [{}, {"without_defining": True}, {"type": "Gene"}, {"adjust": "sex"}, {"cohort": "B00"}, {"offset": 1}]
    for change in changes:
        diary.cohort(**base)
        assert diary.cohort(**base | change) == Workspace(diary.path).cohort(**base | change)
