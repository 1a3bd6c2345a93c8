import pytest

from psev.core.codebook import CodeBook, Link
from psev.core.errors import InputError
from psev.core.graph import Node
from psev.loaders.mapping.sssom import read_sssom

NODES = [Node(id, id, "Disease") for id in ("DOID:1", "DOID:2", "DOID:3", "NCBIGene:4")]
NODES += [Node("DRUGBANK:DB00695", "Furosemide", "Compound")]
BUILTIN = CodeBook(
    {
        "ICD9CM:250.0": (Link("DOID:1", "mondo"), Link("DOID:2", "mondo")),
        "ICD9CM:250": (),
        "LOINC:2-2": (Link("DOID:1", "hpo", "high"), Link("DOID:2", "hpo", "low"), Link("NCBIGene:4", "gene")),
    }
)


def applied(reader, *rows):
    path = reader.scratch / "own.tsv"
    header = "# curie_map:\n#   skos: x\nsubject_id\tpredicate_id\tobject_id\tpredicate_modifier\tobject_label\tother\n"
    path.write_text(header + "".join(row.replace(" ", "\t") + "\n" for row in rows))
    return read_sssom(reader, [path], NODES, BUILTIN).over(BUILTIN)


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


def test_a_local_code_takes_the_links_of_a_standard_one(reader):
    rows = ("X:DM icd9:25000", "X:A1C LOINC:2-2", "X:UP#high LOINC:2-2", "X:TEXT LOINC:2-2#low")
    book = applied(reader, *(row.replace(" ", " skos:exactMatch ") for row in rows))
    assert book.links_of("X:DM") == (Link("DOID:1", "sssom:own.tsv>mondo"), Link("DOID:2", "sssom:own.tsv>mondo"))
    for outcome in ("high", "low", "abnormal", "normal"):
        assert book.nodes_of("X:A1C", outcome) == BUILTIN.nodes_of("LOINC:2-2", outcome)
    assert [book.nodes_of("X:UP", outcome) for outcome in ("high", "low")] == [["DOID:1", "NCBIGene:4"], []]
    assert book.nodes_of("X:TEXT") == ["DOID:2", "NCBIGene:4"]


def test_exported_rows_that_nobody_filled_in_are_no_loss(reader):
    applied(reader, "X:1 skos:broadMatch    exported=", "X:2 skos:broadMatch")
    assert [(each.count, each.first_row) for each in reader.left_out] == [(1, 5)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("X:1 skos:exactMatch DOID:99", "'DOID:99' is not a node"),
        ("X:1 skos:exactMatch ICD9CM:250", "'ICD9CM:250' is not a node"),
        ("X:1 skos:exactMatch furosemid", r"Did you mean DRUGBANK:DB00695 \(Compound Furosemide\)"),
        ("X:1 skos:exactMatch DB00695\nX:2 skos:exactMatch Y:1", "Nor are 'Y:1'. Did you mean DRUGBANK:DB00695"),
        ("X:1 skos:exactMatch   Furosemide", "no object_id.*psev nodes"),
        ("250 skos:exactMatch DOID:1", "with a system"),
        ("X:1 skos:narowMatch DOID:1", "not a mapping predicate"),
    ],
)
def test_a_bad_row_is_refused(reader, row, message):
    with pytest.raises(InputError, match=f"own.tsv, row 4: .*{message}"):
        applied(reader, row)


def test_a_local_test_stands_for_its_loinc_code_but_an_outcome_for_no_diagnosis(reader):
    rows = ("X:1#high", "LOINC:2-2"), ("X:2#high", "ICD9CM:250.0"), ("X:3", "LOINC:2-2#high"), ("X:4", "LOINC:785-6")
    book = applied(reader, *(f"{code} skos:exactMatch {standard}" for code, standard in rows))
    assert book.standing_for("A", "Z") == ["X:1", "X:4"]
    assert book.links_of("X:4") == ()
