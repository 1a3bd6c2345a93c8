import tomllib

import pytest
from typer.testing import CliRunner

from psev import Workspace
from psev.app.init import init
from psev.cli import app
from psev.core.errors import InputError

# Each sample, its format, and a code that two of its patients have.
SAMPLES = {
    "fhir-bulk": ("fhir", "SNOMED:444814009"),
    "fhir-bundles": ("fhir", "SNOMED:444814009"),
    "mimic-iv-demo": ("mimic", "ICD9CM:401.9"),
    "mimic-iv-demo-meds": ("meds", "ICD9CM:401.9"),
    "mimic-iv-demo-omop": ("omop", "ICD9CM:401.9"),
    "nhanes": ("nhanes", "ICD10CM:I10"),
    "nhds-2010": ("wide", "ICD9CM:401.9"),
    "omop-synthea27nj": ("omop", "SNOMED:444814009"),
    "synthea-csv": ("long", "SNOMED:444814009"),
}
SMALL_GRAPH = {
    "nodes.tsv": "id\tname\tkind\nDisease::DOID:1\tone\tDisease\nGene::1\tA\tGene\nGene::2\tB\tGene\n",
    "edges.sif": "source\tmetaedge\ttarget\nDisease::DOID:1\tDaG\tGene::1\nGene::1\tGiG\tGene::2\n",
}
OWN_GRAPH = '[graph]\nnodes = "nodes.tsv"\nedges = "edges.sif"\n[mapping]\nfiles = "codes.tsv"\nbuiltin = false\n'


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_goes_through_init_load_and_build(sources, tmp_path, name):
    format, code = SAMPLES[name]
    assert set(init(sources / "ehr" / name, tmp_path).formats) == {format}
    settings = tmp_path / "psev.toml"
    settings.write_text(settings.read_text().replace("min_patients = 11", "min_patients = 2") + OWN_GRAPH)
    links = f"subject_id\tpredicate_id\tobject_id\n{code}\tskos:exactMatch\tDOID:1\n"
    for file, text in (SMALL_GRAPH | {"codes.tsv": links}).items():
        (tmp_path / file).write_text(text)
    workspace = Workspace(tmp_path)
    workspace.load()
    workspace.build()
    assert [each.id for each in workspace.entry_points().items] == ["DOID:1"]


@pytest.mark.parametrize(
    ("content", "expected", "doubt"),
    [
        (
            "Title\n\nPatient ID;ICD Code;Visit Date\n1;250.00;\n2;V10.3;\n",
            {"system": "ICD9CM", "columns": {"person": "Patient ID", "time": "Visit Date", "code": "ICD Code"}},
            "",
        ),
        ("person,code\n1,E11.9\n", {"system": "ICD10CM"}, "ICD10WHO"),
        ("person,code\n1,E11.9\n2,4019\n", {"system": "ICD"}, "one ICD revision"),
        ("person,code\n1,V103\n", {"system": "ICD"}, "one ICD revision"),
        ("person,code\n1,LOINC:718-7\n", {}, ""),
        ("person,code\n1,zz9\n", {"system": "LOCAL"}, "no system"),
        ("person,drug\n1,Aspirin\n", {"system": "DRUG", "columns": {"code": "drug"}}, "DRUG"),
        (
            "StudyPatientKey,diag_1,diag_2\n1,4019,250\n",
            {"format": "wide", "system": "ICD9CM", "columns": {"person": "StudyPatientKey", "code": r"diag_\d+"}},
            "by its name alone",
        ),
    ],
)
def test_columns_and_system_are_proposed_with_doubts(tmp_path, sources, monkeypatch, content, expected, doubt):
    monkeypatch.setenv("PSEV_SOURCES", str(sources))
    (tmp_path / "a.csv").write_text(content)
    notes = " ".join(init(tmp_path / "a.csv", tmp_path).notes)
    (entry,) = tomllib.loads((tmp_path / "psev.toml").read_text())["ehr"]
    assert entry == {"format": "long", "path": "a.csv"} | expected
    assert doubt in notes
    assert bool(doubt) == bool(notes)


def test_the_command_never_overwrites(tmp_path):
    (tmp_path / "a.csv").write_text("person,code\n1,X:1\n")
    command = ["init", str(tmp_path / "a.csv"), "--workspace", str(tmp_path)]
    assert CliRunner().invoke(app, command).exit_code == 0
    (tmp_path / "psev.toml").write_text("mine")
    assert "exists already" in str(CliRunner().invoke(app, command).exception)
    assert (tmp_path / "psev.toml").read_text() == "mine"


def test_a_folder_with_no_extract_leaves_nothing(folder, tmp_path):
    with pytest.raises(InputError, match="no extract that psev recognises") as error:
        init(folder({"a.csv": "SECRET-001,250.00\n", "b.txt": "Read me\n"}), tmp_path / "new")
    assert "SECRET" not in str(error.value)
    assert not (tmp_path / "new").exists()
