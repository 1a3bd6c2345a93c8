"""A local lab code that a mapping file gives a LOINC code, held against the same rows under that code."""

import pytest

from psev import Workspace
from psev.app.models.markers.references import References
from psev.app.operations.cluster import Machines
from psev.loaders.mapping.sssom import read_local_tests
from psev.loaders.tables import Reader, connect
from tests.clinic import records, write_clinic
from tests.operations.edits import append, contents, fresh_build, rewrite

LOCAL, STANDARD = "LOCAL:A1C", "LOINC:4548-4"


def results(code):
    """Also with no number, in a unit that has no range, and of children."""
    return "".join(
        f"{person},{code.replace(':', ',')},{('3', '5.2', '8.5', '9', '')[n % 5]},{'%' if n % 7 else 'mmol/mol'},{n}\n"
        for n, person in enumerate(records())
    )


def judged(workspace, code):
    counts = workspace.run.records.finding_patients
    return {outcome: patients for (each, outcome), patients in counts.items() if each == code}


@pytest.fixture
def workspace(tmp_path, sources):
    folder = write_clinic(tmp_path / "clinic")
    rare = "SECRET-0001,LOCAL,RARE,1,%,40\n"
    (folder / "labs.csv").write_text("person,system,code,value,unit,age\n" + results(LOCAL) + results(STANDARD) + rare)
    (folder / "ranges.csv").write_text(f"code,unit,low,high\n{STANDARD},%,4,7\n")
    workspace = Workspace(folder)
    append(workspace, "nodes.tsv", "Side Effect::C3\tGlycosylated haemoglobin increased\tSide Effect\n")
    append(workspace, "edges.sif", "Compound::DB2\tCcSE\tSide Effect::C3\n")
    rewrite(workspace, "psev.toml", lambda text: f"sources = '{sources}'\n" + text.replace("builtin = false", ""))
    append(workspace, "psev.toml", '[[ehr]]\npath = "labs.csv"\n[markers]\nranges = "ranges.csv"\n')
    workspace.build()
    return workspace


def test_a_local_test_can_be_found_and_once_mapped_is_judged_as_its_loinc_test(workspace, tmp_path, monkeypatch):
    listed = {each.code: each.description for each in workspace.codes(measurements=True).items}
    assert listed == {LOCAL: None, STANDARD: "Hemoglobin A1c"}
    assert f"\n{LOCAL}\t" in workspace.sssom()
    assert "RARE" not in workspace.sssom()
    assert "high" not in judged(workspace, LOCAL)

    append(workspace, "links.sssom.tsv", f"{LOCAL}\tskos:exactMatch\t{STANDARD}\n")
    workspace.recompute()
    assert judged(workspace, LOCAL) == judged(workspace, STANDARD)
    assert {"high", "normal", "unjudged"} <= judged(workspace, LOCAL).keys()
    assert contents(workspace.run) == contents(fresh_build(workspace, tmp_path / "fresh").run)
    assert {each.code for each in References.of(workspace.run).ranges} == {LOCAL, STANDARD}
    for code in (LOCAL, STANDARD):
        events = [{"code": code, "value": 9, "unit": "%"}, {"code": code, "value": 5.2, "unit": "%"}, code]
        signature = workspace.signature(events, age=50)
        assert signature.entry_points == ["UMLS:C3"]
        assert signature.left_out == {"normal": 1, "without a range or flag": 1}

    read = []
    monkeypatch.setattr(Machines, "map", lambda self, task, orders: read.extend(orders) or iter(()))
    append(workspace, "links.sssom.tsv", "ICD10CM:Z99\tskos:exactMatch\tDOID:6\n")
    assert "nothing was read again" not in str(workspace.load())
    assert not read


def test_only_a_code_that_is_one_whole_test_takes_its_range(tmp_path):
    rows = [
        ("LOCAL:one", "loinc:4548-4", ""),
        ("LOCAL:one", "DOID:1", ""),
        ("LOCAL:both#high", "LOINC:718-7", ""),
        ("LOCAL:both#low", "LOINC:718-7", ""),
        ("LOCAL:two", "LOINC:718-7", ""),
        ("LOCAL:two", STANDARD, ""),
        ("LOCAL:finding", "LOINC:718-7#low", ""),
        ("LOCAL:denied", STANDARD, "Not"),
        ("ICD10CM:R73.09", STANDARD, ""),
    ]
    lines = [
        "subject_id,object_id,predicate_modifier,predicate_id",
        *(",".join([*row, "skos:exactMatch"]) for row in rows),
    ]
    (tmp_path / "own.csv").write_text("\n".join(lines))
    with connect(tmp_path) as db:
        found = read_local_tests(Reader(db, tmp_path), [tmp_path / "own.csv"])
    assert found == {"LOCAL:BOTH": "LOINC:718-7", "LOCAL:ONE": STANDARD}
