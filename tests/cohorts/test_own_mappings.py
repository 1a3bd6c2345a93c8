"""Local codes that the user's files map to standard ones, from the correction to a cohort and back to the export."""

import pytest

from psev import PsevError, Workspace

# By person number.
HAVE = {
    "ICD10CM:I10": range(30),
    "LOCAL:HTN": range(20, 50),
    "LOCAL:RARE": range(50, 53),
    "ICD10CM:J45.909": range(53, 80),
    "ICD10CM:E11.9": range(60, 100),
    "ICD10CM:E84.0": range(96, 100),
    "LOCAL:NOTHING": range(100),
}
CORRECTIONS = """\
subject_id,object_id,predicate_modifier
LOCAL:HTN,ICD10CM:I10,
LOCAL:RARE,ICD10CM:I10,
ICD10CM:E11,DOID:9970,
ICD10CM:J45.909,DOID:2841,Not
"""


@pytest.fixture(scope="module")
def corrected(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrected")
    rows = [f"{person},{code}," for code, people in HAVE.items() for person in people]
    rows += [f"{person},LOCAL:TEST,{person}" for person in range(100)]
    (folder / "events.csv").write_text("\n".join(["person,code,value", *rows]))
    (folder / "mine.txt").write_text(CORRECTIONS)
    diseases = {"DOID:10763": "hypertension", "DOID:9970": "obesity", "DOID:2841": "asthma"}
    nodes = [f"Disease::{id},{name},Disease" for id, name in diseases.items()]
    (folder / "nodes.csv").write_text("\n".join(["id,name,kind", *nodes, "Gene::1,ONE,Gene"]))
    edges = [f"Disease::{id},DaG,Gene::1" for id in diseases]
    (folder / "edges.csv").write_text("\n".join(["source,metaedge,target", *edges]))
    (folder / "psev.toml").write_text(
        f"sources = '{sources}'\nmodels = ['psev']\ngraph = {{ nodes = 'nodes.csv', edges = 'edges.csv' }}\n"
        "ehr = { path = 'events.csv' }\nmapping = { files = 'mine.txt' }\n"
    )
    (workspace := Workspace(folder)).build()
    return workspace


@pytest.mark.parametrize("name", ["ICD10CM:I10", "I1*", "I10-I15", {"has": "I10", "descendants": True}, "hypertension"])
def test_a_standard_code_takes_the_local_ones_mapped_to_it(corrected, name):
    counted = corrected.count_cohort(name)
    assert counted.patients == 53
    assert ("LOCAL:HTN, LOCAL:RARE" in " ".join(counted.notes)) == (name != "hypertension")


def test_other_codes_do_not(corrected):
    assert [corrected.count_cohort(name).patients for name in ("LOCAL:HTN", "E11*", "I11-J46")] == [30, 40, 27]


def test_a_small_remainder_hides_the_total(corrected):
    assert [step.patients for step in corrected.count_cohort({"not": "E84.0"}).cohort.attrition] == [None, 96]
    assert [step.patients for step in corrected.count_cohort({"not": "E11.9"}).cohort.attrition] == [100, 60]


def test_a_common_code_without_a_node_is_known(corrected):
    assert corrected.code("LOCAL:NOTHING").nodes == []


def test_results_without_a_range_point_to_bounds(corrected):
    with pytest.raises(PsevError, match="`min` and `max` would take them"):
        corrected.count_cohort({"value": "LOCAL:TEST", "is": "high"})


def test_the_export_can_take_the_place_of_the_corrections(corrected):
    def links():
        return {code: corrected.run.codebook.nodes_of(code) for code in (*HAVE, "ICD10CM:E11.65")}

    before, export = links(), corrected.sssom()
    assert (before["LOCAL:RARE"], before["ICD10CM:E11.65"]) == (["DOID:10763"], ["DOID:9970"])
    assert before["ICD10CM:J45.909"] == []
    (corrected.path / "mine.txt").write_text(export)
    assert corrected.recompute().is_new
    assert (links(), corrected.count_cohort("I10").patients, corrected.sssom()) == (before, 53, export)
