"""The Catalog's leads, and the cut between earlier papers and later ones."""

import datetime
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from psev import Workspace
from psev.app.demo import write_demo
from psev.app.evaluation.candidates import experiments
from psev.app.evaluation.candidates.discoveries import Discoveries
from psev.app.evaluation.candidates.variants import Variants
from psev.app.models.inputs import BuildInputs
from psev.app.storage.files import write_table
from psev.core.graph import Graph, Node, Relation
from psev.core.progress import Progress
from psev.loaders.gwas.leads import LEADS, NO_LEADS, read_leads
from psev.loaders.tables import Reader, connect

CATALOG = """\
PUBMEDID,DATE,DISEASE/TRAIT,MAPPED_GENE,REPORTED GENE(S),SNPS,CHR_ID,CHR_POS,P-VALUE,MAPPED_TRAIT_URI
1,2010-01-02,Asthma,IL13,"IL13, IL4",rs1,5,132 660 272,3E-1255,http://www.ebi.ac.uk/efo/EFO_0000270
2,2011-01-02,Asthma,FTO,NR,rs2,X,7,2E-6,http://www.ebi.ac.uk/efo/EFO_0000270
3,2012-01-02,Body mass index,FTO,NR,rs3,16;16,1;2,5E-8,http://www.ebi.ac.uk/efo/EFO_0004340
4,2013-01-02,Asthma,IL4,NR,rs4,5,9,1E-3,http://www.ebi.ac.uk/efo/EFO_0000270
"""


def test_leads_keep_suggestive_hits_reported_genes_and_places(sources, tmp_path):
    nodes = [Node("DOID:2841", "asthma", "Disease"), *(Node(f"G:{n}", n, "Gene") for n in ("IL13", "IL4", "FTO"))]
    (tmp_path / "catalog.csv").write_text(CATALOG)
    with connect(tmp_path) as db:
        leads = read_leads(Reader(db, tmp_path), tmp_path / "catalog.csv", 5e-8, sources, nodes)
    columns = ("study", "gene", "diseases", "is_mapped", "is_significant", "place")
    assert sorted(tuple(row.values()) for row in leads.select(columns).to_pylist()) == [
        ("PMID:1", "G:IL13", ["DOID:2841"], True, True, 5_132_660_272),
        ("PMID:1", "G:IL4", ["DOID:2841"], False, True, 5_132_660_272),
        ("PMID:2", "G:FTO", ["DOID:2841"], True, False, 23_000_000_007),
        ("PMID:3", "G:FTO", [], True, True, None),
    ]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    write_demo("example", folder)
    (folder / "psev.toml").write_text('models = ["candidates"]\n' + (folder / "psev.toml").read_text())
    workspace = Workspace(folder)
    workspace.build()
    return BuildInputs.of(workspace.run, workspace._settings(), folder, Progress(), 1)


def with_catalog(inputs, folder, found):
    """As if a Catalog of these (disease, gene, date, is significant) had been loaded."""
    graph, position = inputs.graph, inputs.run.graph.position
    rows = [
        {"trait": d, "term": d, "diseases": [d], "gene": g, "is_mapped": True, "study": str(day), "date": day}
        | {"place": 1e9 + 1e5 * position[g], "is_significant": is_significant}
        for d, g, day, is_significant in found
    ]
    folder.mkdir()
    write_table(folder / f"{LEADS}.parquet", pa.Table.from_pylist(rows, NO_LEADS.schema))
    evidence = {(d, "GWAS_DgG", g): {"first_date": str(day)} for d, g, day, is_edge in found[::-1] if is_edge}
    added = np.array([(position[d], position[g], len(graph.relations)) for d, _, g in evidence]).T
    edges = map(np.append, (graph.source, graph.target, graph.relation), added)
    graph = Graph.of(graph.nodes, [*graph.relations, Relation("GWAS_DgG", ("GWAS Catalog",))], *edges)
    return replace(inputs, graph=replace(graph, evidence=evidence), snapshot=SimpleNamespace(folder=folder))


def test_later_papers_change_no_score_and_only_new_pairs_count(inputs, tmp_path):
    nodes = inputs.run.graph
    diseases = [nodes.ids[node] for node in inputs.run.psevs.nodes if nodes.types[node] == "Disease"][:4]
    free = [nodes.ids[node] for node in range(len(nodes.ids)) if nodes.types[node] == "Gene"]
    free = [g for g in free if not any(nodes.position[g] in nodes.neighbours(nodes.position[d]) for d in diseases)]
    june, july = datetime.date(2016, 6, 30), datetime.date(2016, 7, 1)
    early = [(d, g, june, g == free[0]) for d in diseases for g in free[:2]]
    late = [(d, g, july, g != free[3]) for d in diseases for g in free[:4]]
    whole = Variants(now := with_catalog(inputs, tmp_path / "whole", early + late))
    earlier = Variants(with_catalog(inputs, tmp_path / "early", early))
    assert (whole.is_served, earlier.is_served) == (False, True)

    for disease in range(len(whole.background.diseases)):
        cut = whole.earlier.discovery.scores(whole.training.condition(disease))
        never_knew = earlier.training.discovery_ranker.scores(earlier.training.condition(disease))
        assert np.array_equal(cut.total, never_knew.total)
    found = Discoveries.of(whole)
    assert [nodes.ids[whole.background.genes[gene]] for gene in found.truth.nonzero()[1]] == [free[2]] * 4
    _, later = experiments(now)
    assert later.notes[:2] == [
        "4 new pairs of 4 diseases, from this run's Catalog.",
        "The ranker was trained again, on less.",
    ]
