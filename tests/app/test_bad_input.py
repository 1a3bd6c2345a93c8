import pytest

from psev import Workspace
from psev.core.errors import InputError
from tests.clinic import write_clinic


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("min_patients", "min_patient"), "unknown key 'min_patient'. Did you mean 'min_patients'"),
        (("path =", "pth ="), "ehr.1: unknown key 'pth'. Did you mean 'path'"),
        (("path =", "files = 'a.tsv'\npath ="), r"unknown key 'files'. It belongs under \[mapping\]"),
        (("path =", "models = ['psev']\npath ="), "unknown key 'models'. It belongs above the first table"),
        (("[graph]", "[neo4j]\npassword = 'x'\n[graph]"), "PSEV_NEO4J_PASSWORD"),
        (("= 11", "= 0"), "min_patients: .*greater than or equal to 1"),
        (("= 11", "= 500"), "No node is reached by 500"),
        (('"events.csv"', "events.csv"), "line 6"),
        (("events.csv", "absent.csv"), "absent.csv: No such file"),
        (('nodes = "nodes.tsv"', ""), "default graph is Hetionet.*PSEV_SOURCES"),
        (("builtin = false", ""), "PSEV_SOURCES"),
    ],
)
def test_a_bad_setting_is_explained(tmp_path, edit, message):
    settings = write_clinic(tmp_path) / "psev.toml"
    settings.write_text(settings.read_text().replace(*edit))
    with pytest.raises(InputError, match=message):
        Workspace(tmp_path).build()


@pytest.mark.parametrize(
    ("system", "codes", "message"),
    [
        ("ICD9CM", "4019 E119 I10", "read as ICD9CM are not in it, but are ICD10CM"),
        ("ICD10CM", "I10 4019 25000", "read as ICD10CM are not in it, but are ICD9CM"),
        ("ICD9CM", "4019 389 7054", "lost their leading zeros"),
    ],
)
def test_misread_icd_codes_are_refused(tmp_path, sources, system, codes, message):
    settings = write_clinic(tmp_path) / "psev.toml"
    settings.write_text(f"sources = '{sources}'\n" + settings.read_text().replace("builtin = false", ""))
    (tmp_path / "events.csv").write_text("person,system,code\n" + "".join(f"a,{system},{c}\n" for c in codes.split()))
    with pytest.raises(InputError, match=message):
        Workspace(tmp_path).load()
