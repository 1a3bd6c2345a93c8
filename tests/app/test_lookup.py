import pytest

from psev.core.errors import AmbiguousError, NotFoundError, QueryError
from tests.conftest import built


@pytest.mark.parametrize(
    "text", ["DOID:1", "doid:1", "Disease::DOID:1", " ALPHA  disease ", "ICD10CM:A00.1", "icd10:a001", "A00"]
)
def test_ids_names_and_codes_all_name_a_node(clinic, text):
    assert clinic.rank(text).query.id == clinic.node(text).id == "DOID:1"


@pytest.mark.parametrize(
    ("text", "error", "matches"),
    [
        ("twin", AmbiguousError, ["WIKIPATHWAYS:WP1", "WIKIPATHWAYS:WP2"]),
        ("curamid", NotFoundError, ["DRUGBANK:DB1"]),
        ("Harmasole", NotFoundError, ["DRUGBANK:DB2"]),
        ("PF", NotFoundError, ["UMLS:C2"]),
        ("failure", NotFoundError, ["UMLS:C2"]),
    ],
)
def test_an_ambiguous_or_unknown_name_gets_the_closest_matches(clinic, text, error, matches):
    with pytest.raises(error) as raised:
        clinic.node(text)
    assert [match.id for match in raised.value.matches][: len(matches)] == matches


def test_a_bare_code_that_two_systems_share_is_ambiguous(own_clinic):
    with (own_clinic.path / "links.sssom.tsv").open("a") as file:
        file.write("ATC:V10\tskos:exactMatch\tDOID:1\nICD9CM:V10\tskos:exactMatch\tDOID:2\n")
    own_clinic.load(), own_clinic.build()
    with pytest.raises(AmbiguousError, match="ATC:V10 or ICD9CM:V10"):
        own_clinic.rank("V10")
    assert own_clinic.rank("ICD9CM:V10").query.id == "DOID:2"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"type": "Gnee"}, "Did you mean 'Gene'"), ({"limit": 25_001}, "25,000"), ({"score": "p"}, "z, value")],
)
def test_a_bad_option_names_the_good_ones(clinic, options, message):
    with pytest.raises(QueryError, match=message):
        clinic.rank("DOID:1", **options)


def test_search_puts_entry_points_first(clinic):
    found = clinic.nodes("disease", type="Disease").items
    assert [bool(node.patients) for node in found] == [True] * 4 + [False] * 2
    assert [node.id for node in clinic.nodes().items] == clinic.vector("DOID:1").ids


def test_a_node_shows_its_edges_and_codes(clinic):
    node = clinic.node("DOID:2")
    assert (node.degree, node.edges) == (4, {"ASSOCIATES_DaG": 3, "RESEMBLES_DrD": 1})
    assert [(code.code, code.route) for code in node.codes] == [("ICD10CM:B00", "sssom:links.sssom.tsv")]
    (edge,) = clinic.edges("DOID:2", type="DrD").items
    assert (edge.source, edge.target, edge.neighbour.id, edge.sources) == ("DOID:1", "DOID:2", "DOID:1", ["edges.sif"])


def test_a_code_shows_its_nodes(tmp_path):
    code = built(tmp_path).code("a001")
    assert (code.code, code.mapped_as) == ("ICD10CM:A00.1", "ICD10CM:A00")
    assert [node.id for node in code.nodes] == ["DOID:1", "UMLS:C1"]


def test_python_callers_mistakes_are_psev_errors(clinic):
    for node, options in ((25000, {}), ("DOID:1", {"limit": None}), ("DOID:1", {"known": "false"})):
        with pytest.raises(QueryError):
            clinic.rank(node, **options)
    assert "rank_without_patients" in clinic.rank("DOID:1", limit=0).to_pandas().columns
