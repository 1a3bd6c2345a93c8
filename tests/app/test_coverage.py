import json

import pytest

from psev import Workspace
from tests.clinic import write_clinic
from tests.interfaces.commands import psev

# Person, code, value; the range of a lab is 0 to 9.
ROWS = [
    *((person, "ICD10CM:A00", "") for person in range(40) for _ in range(2)),
    *((person, "ICD10CM:Z99", "") for person in range(30, 50)),
    *((person, "ICD10CM:Z98.RARE", "") for person in range(50, 53)),
    *((person, "LOINC:1-1", 12 if person < 15 else 5) for person in range(60)),
    *((person, "RXNORM:1", "") for person in range(20)),
    (0, "RXNORM:2", ""),
    (0, "RARE SYSTEM:1", ""),
    (0, "", ""),
]


def workspace_with(folder, min_patients):
    write_clinic(folder, min_patients)
    rows = "".join(f"SECRET{person},{code},{value},{'0,9' if value else ','}\n" for person, code, value in ROWS)
    (folder / "events.csv").write_text("person,code,value,low,high\n" + rows)
    workspace = Workspace(folder)
    workspace.build()
    return workspace


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return workspace_with(tmp_path_factory.mktemp("coverage"), 11)


def counts(reach):
    return [(share.mapped, share.total) for share in (reach.rows, reach.codes, reach.patients)]


def test_counts_worked_on_paper(tmp_path):
    coverage = workspace_with(tmp_path, 1).coverage()
    # 80 + 20 + 3 diagnoses, 15 high results, 21 drugs and one more. Normal results are no loss.
    assert counts(coverage.overall) == [(100, 140), (2, 7), (40, 53)]
    assert {each.system: counts(each) for each in coverage.systems}["ICD10CM"] == [(80, 103), (1, 3), (40, 53)]
    assert [(each.system, each.route, each.rows.mapped) for each in coverage.routes] == [
        ("ICD10CM", "sssom:links.sssom.tsv", 80),
        ("RXNORM", "sssom:links.sssom.tsv", 20),
    ]
    assert [(each.what, each.count) for each in coverage.left_out] == [("rows with no code", 1)]


def test_nothing_rare_is_named_or_counted(workspace):
    coverage = workspace.coverage()
    assert [(each.code, each.outcome, each.patients) for each in coverage.items] == [
        ("ICD10CM:Z99", None, 20),
        ("LOINC:1-1", "high", 15),
    ]
    drugs = workspace.coverage(system="rxnorm").systems[0].rows
    assert (drugs.mapped, drugs.share, drugs.text) == (None, None, "all but fewer than 11")

    shown = coverage.to_json().decode() + workspace.sssom() + psev("coverage", cwd=workspace.path).stdout
    assert "Z99" in shown
    assert not [text for text in ("RARE", "SECRET", "RXNORM:2") if text in shown]
    numbers = []
    json.loads(
        json.dumps(json.loads(coverage.to_json()) | {"total": 0}), parse_int=lambda text: numbers.append(int(text))
    )
    assert not [number for number in numbers if 0 < number < 11]


def test_the_sssom_file_feeds_back_unchanged_or_corrected(tmp_path):
    workspace = workspace_with(tmp_path, 11)
    before = workspace.entry_points().items, workspace.code("A00").nodes
    settings = tmp_path / "psev.toml"
    settings.write_text(settings.read_text().replace('"links.sssom.tsv"', '"links.sssom.tsv", "mine.tsv"'))

    text = psev("coverage", "--sssom", cwd=tmp_path).stdout
    (tmp_path / "mine.tsv").write_text(text)
    workspace.load(), workspace.build()
    assert (workspace.entry_points().items, workspace.code("A00").nodes) == before

    (tmp_path / "mine.tsv").write_text(text.replace("#high\t\tskos:broadMatch\t", "#high\t\tskos:broadMatch\tDOID:3"))
    workspace.load(), workspace.build()
    assert workspace.node("DOID:3").patients == 15
    assert [each.code for each in workspace.coverage().items] == ["ICD10CM:Z99"]
