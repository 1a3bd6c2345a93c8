import csv
import random
from collections import Counter

import pytest

from psev.core.errors import InputError
from psev.core.graph import Node
from psev.core.settings import GraphSettings
from psev.loaders.graph import read_graph
from tests.clinic import EDGES, write_clinic


def read(reader, folder):
    settings = GraphSettings.model_construct(nodes=folder / "nodes.tsv", edges=[folder / "edges.sif"])
    return read_graph(reader, settings, folder)


def triples(graph):
    edges = zip(graph.source, graph.relation, graph.target, strict=True)
    return [(graph.nodes[a].id, graph.relations[relation].type, graph.nodes[b].id) for a, relation, b in edges]


def test_the_order_of_rows_repeats_and_loops_change_nothing(reader, tmp_path):
    folder = write_clinic(tmp_path / "clinic")
    clean = read(reader, folder)
    for name, extra in (("nodes.tsv", []), ("edges.sif", ["Gene::1\tGiG\tGene::1", "\t".join(EDGES[0])])):
        header, *rows = (folder / name).read_text().splitlines() + extra
        (folder / name).write_text("\n".join([header, *random.Random(0).sample(rows, len(rows))]))
    shuffled = read(reader, folder)
    assert (shuffled.nodes, triples(shuffled)) == (clean.nodes, triples(clean))
    assert len(triples(clean)) == len(EDGES)
    assert ("NCBIGene:9", "REGULATES_GrG", "NCBIGene:2") in triples(clean)
    assert [each.count for each in reader.left_out] == [2]


@pytest.mark.parametrize(
    ("name", "row", "message"),
    [
        ("nodes.tsv", "Gene::1\tOTHER\tGene", "row 28: two different nodes"),
        ("nodes.tsv", "Gene::77\tX\t", "row 28: the node has no id or no kind"),
        ("edges.sif", "Gene::1\t\tGene::2", "row 33: the edge lacks"),
    ],
)
def test_a_bad_row_is_refused(reader, tmp_path, name, row, message):
    folder = write_clinic(tmp_path / "clinic")
    with (folder / name).open("a") as file:
        file.write(row)
    with pytest.raises(InputError, match=message):
        read(reader, folder)


def test_hetionet_has_its_published_counts(reader, sources):
    graph = read_graph(reader, GraphSettings(), sources)
    assert (len(graph.nodes), len(graph.source)) == (47_031, 1_431_024)
    assert {Node("NCBIGene:79068", "FTO", "Gene"), Node("MESH:D005221", "Fatigue", "Symptom")} < set(graph.nodes)
    counts, stated = Counter(), Counter()
    for relation, edges in Counter(graph.relation.tolist()).items():
        counts[graph.relations[relation].type] += edges
        stated.update(dict.fromkeys(graph.relations[relation].sources, edges))
    assert (stated["DisGeNET"], stated["GWAS Catalog"]) == (7552, 1284)
    with (sources / "hetionet/metaedges.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            verb, short = row["metaedge"].replace(">", "-").split(" - ")[1], row["abbreviation"].replace(">", "")
            if short not in ("AeG", "GpBP", "GpCC", "GpMF"):
                assert counts[f"{verb.upper()}_{short}"] == int(row["edges"])


def test_reading_never_changes_the_users_file(reader, tmp_path):
    content = 'subject\tpredicate\tobject\tnote\nMONDO:1\trelated_to\tHP:1\t"open\nHP:1\trelated_to\tHP:2\t\n'
    (path := tmp_path / "edges.tsv").write_text(content)
    assert len(read_graph(reader, GraphSettings.model_construct(format="kgx", edges=[path]), tmp_path).source) == 2
    assert path.read_text() == content
