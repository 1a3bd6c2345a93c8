import gc
import gzip
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psev.core.codes import code_curie, lineage, parse_code, system_of
from psev.core.errors import InputError
from psev.core.graph import Node
from psev.core.identifiers import CONDITION_TYPES
from psev.loaders.mapping.files import VOCABULARY_FILES
from psev.loaders.mapping.icd import Conditions
from psev.loaders.mapping.icd.corrections import ADDITIONS
from psev.loaders.mapping.icd.words import words_of

TYPE_1, TYPE_2 = "DOID:9744", "DOID:9352"
HYPERTENSION, KIDNEY_FAILURE, CORONARY_DISEASE = "DOID:10763", "DOID:784", "DOID:3393"
BLADDER_CANCER, BREAST_CANCER, LIVER_CANCER, LUNG_CANCER = "DOID:11054", "DOID:1612", "DOID:3571", "DOID:1324"
HEART_FAILURE, FIBRILLATION, SEPSIS = "UMLS:C0018801", "UMLS:C0004238", "UMLS:C0243026"


@pytest.fixture(scope="module")
def book(sources, nodes):
    return Conditions(sources, nodes).modifications()


@pytest.mark.parametrize(
    ("codes", "node"),
    [
        ("9:25000 9:250.02 9:250.60 10:E11 10:E11.9 10:E11.65", TYPE_2),
        ("9:250.01 9:250.13 10:E10.9", TYPE_1),
        ("9:401.9 9:403.90 10:I10 10:I13.0", HYPERTENSION),
        ("9:401.9 10:I10", "UMLS:C0020538"),
        ("9:403.90 9:585.6 10:I13.0 10:N18.30", KIDNEY_FAILURE),
        ("9:414.01 10:I25.10", CORONARY_DISEASE),
        ("9:1882 10:C67.2", BLADDER_CANCER),
        ("9:174.4 10:C50.411", BREAST_CANCER),
        ("9:340 10:G35", "DOID:2377"),
        ("9:428.0 9:428.23 9:402.91 10:I50.9 10:I50.22 10:I11.0 10:I13.0", HEART_FAILURE),
        ("9:427.31 10:I48.0 10:I48.91", FIBRILLATION),
        ("9:038.9 9:995.91 10:A41.9 10:R65.20", SEPSIS),
        ("9:784.0 10:R51.9", "MESH:D006261"),
    ],
)
def test_known_links(book, codes, node):
    assert [code for code in codes.split() if node not in book.nodes_of(parse_code(code))] == []


@pytest.mark.parametrize(
    ("codes", "node"),
    [
        ("9:250 9:250.0 9:250.01 9:249.00 9:362.01 10:E10.9 10:E13.9", TYPE_2),
        ("9:250 9:250.0 9:250.00 10:E11.9", TYPE_1),
        ("9:01882 9:223.3 10:D30.3", BLADDER_CANCER),
        ("9:197.7 9:211.5 10:C78.7 10:D13.4", LIVER_CANCER),
        ("9:197.0 9:162 9:162.0 10:C78.00", LUNG_CANCER),
        ("9:162 9:162.9", "DOID:11920"),  # tracheal cancer
        ("9:416.0 9:572.3 9:365.04 9:796.2 9:760.0 10:I27.0 10:K76.6 10:P00.0", HYPERTENSION),
        ("9:402.90 9:404.90 10:I11.9 10:I13.10", HEART_FAILURE),
        ("9:427.3 9:427.32 10:I48 10:I48.92", FIBRILLATION),
        ("10:R65.20", "UMLS:C0036983"),  # without septic shock
        ("9:278.02 10:E66 10:E66.3", "DOID:9970"),  # overweight is not obesity
        ("9:780.39 10:R56.9", "DOID:1826"),  # convulsions are not epilepsy
        ("9:239.6 9:225.0 10:D49.6", "DOID:1319"),  # not known to be brain cancer
        ("9:365.00 10:H40.001", "DOID:1686"),  # glaucoma is only suspected
        ("10:R11.15", "DOID:6364"),  # unrelated to migraine
        ("9:378.00 10:H50.00", "DOID:9835"),  # a squint is no refractive error
    ],
)
def test_no_link_to_a_sibling_or_to_something_narrower(book, codes, node):
    assert [code for code in codes.split() if node in book.nodes_of(parse_code(code))] == []


@pytest.mark.parametrize(
    "code",
    [
        *("9:V10.3", "9:V16.3", "9:V76.12", "9:E849.0", "9:412", "9:204.01"),
        *("10:Z80.3", "10:Z85.3", "10:Z12.31", "10:I21.P", "10:I25.2", "10:F10.21", "10:V10"),
    ],
)
def test_history_screening_and_remission_reach_nothing(book, code):
    assert book.links_of(parse_code(code)) == ()


def test_a_code_newer_than_the_tables_takes_its_parents_links(book):
    assert "ICD10CM:E11.A" not in book.links
    assert TYPE_2 in book.nodes_of("ICD10CM:E11.A")


def test_descriptions_and_routes(book):
    assert book.descriptions["ICD10CM:I10"] == "Essential (primary) hypertension"
    assert book.descriptions["ICD9CM:386.00"].startswith("Ménière")
    routes = {code: {link.node: link.route for link in links} for code, links in book.links.items() if links}
    assert routes["ICD9CM:340"]["DOID:2377"] == "name"
    assert routes["ICD9CM:250.00"][TYPE_2] == "model-written"
    assert routes["ICD10CM:I11.0"][HEART_FAILURE] == "with>name"


def test_every_code_is_spelled_one_way_and_has_its_parents_listed(book, nodes):
    conditions = {node.id for node in nodes if node.type in CONDITION_TYPES}
    for code, links in book.links.items():
        assert code == code_curie(*code.split(":"))
        assert all(parent in book.links for parent in lineage(code))
        linked = [link.node for link in links]
        assert linked == sorted(conditions.intersection(linked))


def test_every_disease_with_a_code_is_reached(book, nodes):
    def unreached(system):
        linked = {node for code in book.links if system_of(code) == system for node in book.nodes_of(code)}
        return {node.name for node in nodes if node.type == "Disease" and node.id not in linked}

    # ICD files tumours by site, not by cell type or tissue.
    in_neither = {"germ cell cancer", "malignant glioma", "muscle cancer"}
    assert unreached("ICD10CM") == in_neither
    assert unreached("ICD9CM") == in_neither | {
        "IgA glomerulonephritis",
        "focal segmental glomerulosclerosis",
        "malignant mesothelioma",
        "peripheral nervous system neoplasm",
        "sclerosing cholangitis",
    }


def test_every_model_written_pattern_reaches_a_node(book):
    linked = {code.partition(".")[0] for code, links in book.links.items() if links}
    for icd9, icd10, _ in ADDITIONS:
        for system, patterns in (("ICD9CM", icd9), ("ICD10CM", icd10)):
            assert {f"{system}:{pattern[:3]}" for pattern in patterns.split()} <= linked


def test_links_labelled_right_are_still_made(book):
    lines = Path(__file__).with_name("icd_labels.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    assert [row for row in rows if row[2] == "right" and row[1] not in book.nodes_of(row[0])] == []


def test_the_order_of_nodes_does_not_matter(sources, nodes, book):
    reversed_book = Conditions(sources, nodes[::-1]).modifications()
    assert list(reversed_book.links.items()) == list(book.links.items())


def test_a_small_graph_gets_no_stand_in_for_an_absent_node(sources):
    small = [
        Node(TYPE_1, "T1D", "Disease"),
        Node(HYPERTENSION, "hypertension", "Disease"),
        Node("DOID:8778", "Crohn's disease", "Disease"),
        Node("DOID:3121", "gallbladder cancer", "Disease"),
        Node("NCBIGene:1", "Asthma", "Gene"),
    ]
    book = Conditions(sources, small).modifications()
    assert book.nodes_of("ICD9CM:250.01") == [TYPE_1]
    assert book.nodes_of("ICD10CM:I10") == [HYPERTENSION]
    for code in ("9:250.00", "10:E11.9", "9:416.0", "9:556.1", "9:155.1", "9:493.90"):
        assert book.links[parse_code(code)] == ()


@pytest.mark.parametrize(
    "content", [None, b"not gzip", gzip.compress(b"id\n", mtime=0)[:-4], gzip.compress(b"a\tb\n", mtime=0)]
)
def test_a_bad_vocabulary_file_is_named_with_the_remedy(tmp_path, content):
    path = tmp_path / VOCABULARY_FILES[0]
    if content is not None:
        path.parent.mkdir(parents=True)
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"HumanDO.*PSEV_SOURCES.*builtin = false"):
        Conditions(tmp_path, []).modifications()
    assert gc.isenabled()


def test_the_listed_files_are_enough_even_for_an_empty_graph(sources, tmp_path, book):
    for name in VOCABULARY_FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(sources / name, tmp_path / name)
    assert Conditions(tmp_path, []).modifications().links == dict.fromkeys(book.links, ())


@given(st.integers(0, 9), st.integers(0, 3))
def test_the_fifth_digit_decides_the_type_of_diabetes(book, complication, fifth):
    reached = {TYPE_1, TYPE_2} & set(book.nodes_of(f"ICD9CM:250.{complication}{fifth}"))
    assert reached == {TYPE_1 if fifth % 2 else TYPE_2}


@given(st.from_regex(r"ICD9CM:V[0-9]{2}\.[0-9]{1,2}|ICD10CM:Z[0-9]{2}\.[0-9]{1,3}", fullmatch=True))
def test_no_contact_code_reaches_a_node(book, code):
    assert book.links_of(code) == ()


@given(st.permutations(["Cardiac", "failure,", "congestive", "NOS"]))
def test_word_order_and_filler_do_not_change_a_name(words):
    assert words_of(" ".join(words)) == words_of("Congestive heart failure")
