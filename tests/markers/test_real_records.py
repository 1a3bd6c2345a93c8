"""Studies of real records. They run on a small graph, which only the PSEVs and the GWAS genes would miss."""

import pyarrow as pa
import pytest

from psev import Workspace
from psev.app.demo import write_demo
from psev.core.errors import QueryError
from psev.loaders.markers import genes
from tests.clinic import write_clinic


def built_on_the_clinics_graph(folder, sources, records_and_studies):
    write_clinic(folder)
    settings = f"""sources = '{sources}'
        models = ["markers"]
        graph = {{ nodes = "nodes.tsv", edges = ["edges.sif"] }}
        mapping = {{ files = ["links.sssom.tsv"], builtin = false }}
        {records_and_studies}"""
    (folder / "psev.toml").write_text(settings)
    (folder / "links.sssom.tsv").write_text("subject_id,predicate_id,object_id\nLOINC:2160-0,skos:exactMatch,DOID:1\n")
    workspace = Workspace(folder)
    workspace.build()
    return workspace


def test_the_studies_of_the_nhanes_demo(sources, tmp_path, monkeypatch):
    monkeypatch.setenv("PSEV_SOURCES", str(sources))
    write_demo("nhanes", tmp_path)
    demo = (tmp_path / "psev.toml").read_text()
    workspace = built_on_the_clinics_graph(tmp_path, sources, demo[demo.index("[[ehr]]") : demo.index("[gwas]")])
    lung, diabetes = workspace.markers("lung cancer"), workspace.markers("diabetes")
    assert (lung.cases.patients, diabetes.cases.patients) == (56, 2761)
    left_out = {each.name: each for each in lung.left_out}
    assert left_out["Thyroglobulin"].detail.startswith("Measured in 16 of the cases")
    assert {left_out[name].reason for name in ("Globulin", "Osmolality", "Neutrophil percent")} == {"computed"}
    assert "Thyroglobulin" in {item.name for item in diabetes.items}
    one, two, _ = diabetes.networks[0].shared_genes
    assert one.mean > two.mean
    assert two.p < 0.05
    (node,) = next(item.nodes for item in diabetes.items if item.name == "Creatinine")
    assert node.has_psev
    assert workspace.rank(node.id).items


def test_a_study_of_the_mimic_demo(sources, tmp_path):
    settings = f"""
        [[ehr]]
        format = "mimic"
        path = '{sources / "ehr/mimic-iv-demo"}'
        [[markers.studies]]
        name = "diabetes"
        before_diagnosis = false  # Few cases have results from before the stay that made the diagnosis.
        cases.has = ["ICD9CM:250*", "ICD10CM:E11*"]
        controls.not.has = ["ICD9CM:250*", "ICD10CM:E11*"]"""
    workspace = built_on_the_clinics_graph(tmp_path, sources, settings)
    cases = {"has": ["ICD9CM:250*", "ICD10CM:E11*"]}
    with pytest.raises(QueryError, match="before_diagnosis = false"):
        workspace.markers(cases=cases, controls={"not": cases})
    study = workspace.markers("diabetes")
    assert study.cases.patients + study.controls.patients == 100
    assert {item.range.sources[0] for item in study.items} == {"record"}
    assert {each.name: each.reason for each in study.left_out}["Anion Gap"] == "computed"
    strongest = {frozenset((edge.source, edge.target)) for edge in study.networks[0].edges[:10]}
    assert frozenset(("LOINC:718-7", "LOINC:789-8")) in strongest  # hemoglobin and red cells


@pytest.mark.parametrize(
    ("code", "description", "found"),
    [("LOINC:3084-1", "Anything", {"A", "B"}), ("LAB:1", "Zinc in serum", {"C"}), ("LAB:2", "Serum", set())],
)
def test_gwas_traits_are_found_by_name(code, description, found):
    associations = {
        "trait": ["Urate levels", "Metabolic traits", "Metals", "Response to zinc", "Serum levels"],
        "term_name": [None, "uric acid measurement", "serum zinc measurement", None, None],
        "gene": list("ABCDE"),
    }
    assert {
        link.gene for link in genes.gwas_genes(pa.table(associations), {code: genes.Test(description, [])})
    } == found
