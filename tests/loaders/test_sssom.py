import pytest

from psev.core.codebook import CodeBook, Link
from psev.core.errors import InputError
from psev.core.graph import Node
from psev.loaders.mapping.sssom import read_sssom

NODES = [Node(id, id, "Disease") for id in ("DOID:1", "DOID:2", "DOID:3", "NCBIGene:4")]
BUILTIN = CodeBook({"ICD9CM:250.0": (Link("DOID:1", "mondo"), Link("DOID:2", "mondo")), "ICD9CM:250": ()})


def applied(reader, *rows):
    path = reader.scratch / "own.tsv"
    header = "# curie_map:\n#   skos: x\nsubject_id\tpredicate_id\tobject_id\tpredicate_modifier\n"
    path.write_text(header + "".join(row.replace(" ", "\t") + "\n" for row in rows))
    return read_sssom(reader, [path], NODES).over(BUILTIN)


def test_own_links_outrank_built_in_ones_and_the_nearest_wins(reader):
    book = applied(reader, "icd9:250 skos:exactMatch doid:3", "ICD9CM:25001 skos:broadMatch Gene::4")
    assert book.links_of("ICD9CM:250.00") == (Link("DOID:3", "sssom:own.tsv"),)
    assert book.nodes_of("ICD9CM:250.01") == ["NCBIGene:4"]


def test_a_link_can_be_denied_or_a_code_unmapped(reader):
    book = applied(
        reader, "ICD9CM:250.00 skos:exactMatch DOID:1 Not", "ICD9CM:250.01 skos:exactMatch sssom:NoTermFound"
    )
    assert [book.nodes_of(f"ICD9CM:250.0{digit}") for digit in "012"] == [["DOID:2"], [], ["DOID:1", "DOID:2"]]


def test_a_narrower_node_is_left_out_and_reported(reader):
    assert applied(reader, "X:1 skos:narrowMatch DOID:1").nodes_of("X:1") == []
    assert [(each.count, each.first_row) for each in reader.left_out] == [(1, 4)]


def test_a_lab_reaches_a_node_only_when_abnormal_in_the_linked_direction(reader):
    book = applied(reader, "LOINC:1-1#high skos:relatedMatch DOID:1", "LOINC:1-1 skos:relatedMatch DOID:2")
    reached = [book.nodes_of("LOINC:1-1", outcome) for outcome in ("high", "low", "abnormal", "normal", "unjudged")]
    assert reached == [["DOID:1", "DOID:2"], ["DOID:2"], ["DOID:2"], [], []]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("X:1 skos:exactMatch DOID:99", "'DOID:99' is not a node"),
        ("250 skos:exactMatch DOID:1", "with a system"),
        ("X:1 skos:narowMatch DOID:1", "not a mapping predicate"),
    ],
)
def test_a_bad_row_is_refused(reader, row, message):
    with pytest.raises(InputError, match=f"own.tsv, row 4: .*{message}"):
        applied(reader, row)
