import csv
import gzip
import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psev.core.errors import InputError
from psev.core.graph import Graph, Node, Relation
from psev.core.settings import GraphSettings, GwasSettings, Settings
from psev.loaders.graph import read_graph
from psev.loaders.gwas import CATALOG_2015, CURRENT_CATALOG, gwas_needs, read_gwas
from psev.loaders.gwas.files import default_catalog
from psev.loaders.gwas.genes import symbols_in
from psev.loaders.sources import require
from psev.loaders.tables import Reader, connect

DIABETES, ASTHMA, BREAST, BLOOD, COLON = "DOID:9352", "DOID:2841", "DOID:1612", "DOID:2531", "DOID:219"
DISEASES = {DIABETES: "t2d", ASTHMA: "asthma", BREAST: "breast", BLOOD: "blood", COLON: "colon", "DOID:184": "bone"}
GENES = ["A", "B", "C", "D", "E", "F", "HLA-DRB1", "SEPT2", "NR", *(f"G{number}" for number in range(20))]
NODES = [Node(id, name, "Disease") for id, name in DISEASES.items()]
NODES += [Node(f"G:{name}", name, "Gene") for name in GENES] + [Node("NCBIGene:79068", "fat mass", "Gene")]
GRAPH = Graph.of(NODES, [Relation("ASSOCIATES_DaG", ("x",))], *np.array([[0], [6], [0]], dtype=np.int32))

COLUMNS = {
    "PUBMEDID": "1",
    "DATE": "2014-07-23",
    "STUDY": "A title",
    "DISEASE/TRAIT": "Type 2 diabetes",
    "REPORTED GENE(S)": "NR",
    "MAPPED_GENE": "A",
    "STRONGEST SNP-RISK ALLELE": "rs1-T",
    "SNPS": "rs1",
    "P-VALUE": "1E-10",
    "PVALUE_MLOG": "",
    "P-VALUE (TEXT)": "",
    "OR or BETA": "1.2",
    "95% CI (TEXT)": "[1.1-1.3]",
    "MAPPED_TRAIT": "type ii diabetes mellitus",
    "MAPPED_TRAIT_URI": "http://www.ebi.ac.uk/efo/EFO_0001360",
}
SHORT = "paper date title trait reported gene allele snp p log qualifier effect interval names terms".split()  # noqa: SIM905


def row(**cells):
    return list((dict(zip(SHORT, COLUMNS.values(), strict=True)) | cells).values())


def study(trait, terms, **cells):
    uris = ", ".join(f"http://www.ebi.ac.uk/efo/{term}" for term in terms.values())
    return row(trait=trait, names=", ".join(terms), terms=uris, **cells)


def catalog(*rows):
    return "".join("\t".join(cells) + "\n" for cells in (COLUMNS, *rows))


@pytest.fixture(scope="module")
def read(sources, tmp_path_factory):
    def read(content, graph=GRAPH, **gwas):
        folder = tmp_path_factory.mktemp("gwas")
        if isinstance(content, str):
            (folder / "hits.tsv").write_text(content, encoding="utf-8")
            content = folder / "hits.tsv"
        settings = Settings.model_construct(sources=sources, gwas=GwasSettings.model_construct(path=content, **gwas))
        with connect(folder) as db:
            reader = Reader(db, folder)
            result = read_gwas(reader, settings, graph or read_graph(reader, GraphSettings(), sources))
        read.left_out = [(each.what, each.count, each.first_row) for each in reader.left_out]
        shutil.rmtree(folder)
        return result

    return read


def pairs(gwas):
    return {(disease, gene.removeprefix("G:")) for disease, _, gene in gwas.graph.evidence}


@pytest.mark.parametrize(
    ("cell", "symbols"),
    [("A - B", "A B"), ("A; B", "A B"), ("A x B", "A B"), ("A, B", "A B"), ("HLA-DRB1", "HLA-DRB1"), ("NR", "")],
)
def test_gene_separators(cell, symbols):
    assert symbols_in(cell) == symbols.split()


@given(
    st.lists(st.tuples(st.from_regex(r"[A-Z]{3}\d?(-[A-Z]\d)?", fullmatch=True), st.sampled_from([" - ", ";", " x "])))
)
def test_any_list_of_symbols_comes_back(parts):
    assert symbols_in("".join(symbol + separator for symbol, separator in parts)) == [symbol for symbol, _ in parts]


def test_genes_come_from_the_mapped_column_else_from_the_authors(read):
    gwas = read(
        catalog(
            row(gene="A - B", reported="F"),
            row(gene="NOSUCH1", reported="C, Intergenic"),
            row(gene="HLA-DRB1 x D"),
            row(gene="NR"),
            row(gene="2-Sep; 1-Mar"),
            row(gene="ALKBH9"),  # a synonym of FTO
        )
    )
    assert {gene for _, gene in pairs(gwas)} == {"A", "B", "C", "D", "HLA-DRB1", "NCBIGene:79068"}
    assert "into dates: 1-Mar, 2-Sep." in gwas.notes[2]
    assert "1 gene symbols that are no Gene node: NOSUCH1." in gwas.notes[3]


def test_p_values_and_the_cut(read):
    text = catalog(
        row(gene="A", p="3E-1255", log="Infinity"),
        row(gene="B", p="0", log="434"),
        row(gene="C", p="5E-8"),
        row(gene="D", p="6E-8"),
        row(gene="E", p="0,00000001"),
        *(row(gene="F", p=p) for p in ("", "NR", "2", "-1E-9", "0")),
    )
    strengths = {gene: edge["neg_log10_p"] for (_, _, gene), edge in read(text).graph.evidence.items()}
    expected = {"G:A": 1255 - math.log10(3), "G:B": 434, "G:C": 8 - math.log10(5), "G:E": 8}
    assert strengths == pytest.approx(expected, abs=1e-4)
    assert read.left_out == [("rows without a usable p-value", 5, 7)]
    assert pairs(read(text, p=1e-300)) == {(DIABETES, "A"), (DIABETES, "B")}


def test_an_edge_holds_its_strongest_association(read):
    earlier = {(DIABETES, "ASSOCIATES_DaG", "G:A"): {"note": "kept"}}
    rows = [
        row(paper="7", date="2009-01-02", title='"Never closed'),
        row(paper="8", p="1E-20", snp="rs2", allele="rs2-G", effect=".04", interval="[.03-.05] unit increase"),
        row(gene="B", effect="0.8"),
        row(gene="C", effect="1.5", interval="[1-2] (unit decrease)"),
        row(gene="D", effect="", interval=""),
    ]
    graph = read(catalog(*rows), replace(GRAPH, evidence=earlier)).graph
    assert graph.evidence[DIABETES, "GWAS_DgG", "G:A"] == {
        "study": "PMID:8",
        "date": "2014-07-23",
        "neg_log10_p": 20,
        "direction": "increase",
        "variant": "rs2",
        "risk_allele": "rs2-G",
        "trait": "Type 2 diabetes",
        "studies": 2,
        "first_date": "2009-01-02",
    }
    directions = [graph.evidence[DIABETES, "GWAS_DgG", f"G:{gene}"]["direction"] for gene in "BCD"]
    assert directions == ["decrease", "decrease", "unknown"]
    edges = zip(graph.source, graph.relation, graph.target, strict=True)
    keys = [(graph.nodes[a].id, graph.relations[kind].type, graph.nodes[b].id) for a, kind, b in edges]
    assert keys == [*earlier, *((DIABETES, "GWAS_DgG", f"G:{gene}") for gene in "ABCD")]
    assert set(keys) == set(graph.evidence)
    assert graph.relations[1] == Relation("GWAS_DgG", ("GWAS Catalog",))


def test_which_traits_reach_a_disease(read):
    asthma, breast = {"asthma": "EFO_0000270"}, {"breast carcinoma": "EFO_0000305"}
    cases = [
        ("Breast cancer (early onset)", breast, "", {BREAST}),
        ("Adult-onset diabetes", {"type 2 diabetes mellitus": "MONDO_0005148"}, "", {DIABETES}),
        ("CML", {"chronic myelogenous leukemia": "EFO_0000339"}, "", {BLOOD}),
        ("Breast cancer in smokers", {"smoking status measurement": "EFO_0006527"} | breast, "", {BREAST}),
        ("Asthma or breast cancer", asthma | breast, "(Asthma)", {ASTHMA}),
        ("Asthma or breast cancer", asthma | breast, "", set()),
        ("Colorectal cancer", {"colorectal cancer": "EFO_0005842"}, "", set()),  # wider than the node
        ("Type 1 diabetes", {"type i diabetes mellitus": "EFO_0001359"}, "", set()),  # a sibling
        ("Response to steroids", asthma, "", set()),
        ("Breast cancer (survival)", breast, "", set()),
        ("Lung function in asthma", asthma, "", set()),
        ("Asthma", asthma, "(severe vs. mild)", set()),
        ("Asthma", asthma, "(severe vs. controls)", {ASTHMA}),
    ]
    rows = [study(trait, terms, qualifier=text, gene=f"G{n}") for n, (trait, terms, text, _) in enumerate(cases)]
    expected = {(disease, f"G{n}") for n, (*_, diseases) in enumerate(cases) for disease in diseases}
    assert pairs(read(catalog(*rows))) == expected


def test_repeated_rows_do_not_tie_a_gene_to_every_trait(read):
    traits = {"asthma": "EFO_0000270", "c-reactive protein measurement": "EFO_0004458", "body height": "EFO_0004339"}
    rows = [
        study("Several things", {name: term}, gene=gene, qualifier=qualifier)
        for gene, qualifier in (("A", "(CRP)"), ("B", "(asthma, EA)"), ("C", ""))
        for name, term in traits.items()
    ]
    gwas = read(catalog(*rows))
    assert pairs(gwas) == {(ASTHMA, "B")}
    found = sorted((each["gene"], each["term"]) for each in gwas.tables["gwas_associations"].to_pylist())
    assert found == [("G:A", "EFO:0004458"), ("G:B", "EFO:0000270"), ("G:C", None)]


def test_a_spreadsheets_copy_reads_the_same(read):
    rows = [row(gene="A; B", date="23-Jul-2014"), row(gene="C", p="2.5E-9", date="02-Jan-2009")]
    saved = [row(gene='"A; B"', date="7/23/2014", effect="1,2"), [""], row(gene="C", p="2,50E-09", date="1/2/2009")]
    header = ";".join(COLUMNS).lower()
    text = "\r\n".join(["\ufeffGWAS hits", header, *map(";".join, saved)])
    assert read(text).graph.evidence == read(catalog(*rows)).graph.evidence


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (catalog(row()).replace("MAPPED_TRAIT_URI", "OTHER"), "no column 'MAPPED_TRAIT_URI'"),
        (catalog(row(p="small")), "no row has a p-value"),
        (catalog(row(date="01/02/2014")), "row 2: the dates do not show.*column DATE"),
    ],
)
def test_a_bad_catalog_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_nothing_significant_adds_nothing(read):
    gwas = read(catalog(row(p="1E-5")))
    assert (len(gwas.graph.source), len(gwas.tables["gwas_associations"])) == (1, 0)


def test_when_it_is_read_and_from_which_file(read, tmp_path):
    assert read(catalog(row()), enabled=False) is None
    assert read_gwas(None, Settings.model_construct(graph=GraphSettings(format="kgx")), GRAPH) is None
    with pytest.raises(InputError, match=rf"{CURRENT_CATALOG}.*enabled = false.*psev fetch gwas"):
        require(tmp_path, gwas_needs(Settings.model_construct(sources=tmp_path)))
    (tmp_path / "gwas").mkdir()
    for name in (CATALOG_2015, CURRENT_CATALOG):
        (tmp_path / name).touch()
        assert default_catalog(tmp_path) == name


@pytest.fixture(scope="module")
def of_2015(read):
    return read(None, graph=None)


def test_agreement_with_hetionets_own_reading_of_the_2015_catalog(of_2015, sources):
    with gzip.open(sources / "gwas/gene-associations.tsv.gz", "rt") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    theirs = {(each["doid_code"], f"NCBIGene:{each['gene']}"): each["status"] for each in rows}
    best = {(each["doid_code"], f"NCBIGene:{each['gene']}") for each in rows if each["status"] == "HC-P"}
    ours = pairs(of_2015)
    confirmed, found = len(ours & theirs.keys()) / len(ours), len(ours & best) / len(best)
    print(f"\n{len(ours)} edges, {len({disease for disease, _ in ours})} diseases: {confirmed:.1%} are in that table;")
    print(f"{found:.1%} of its {len(best)} high-confidence primary pairs are edges")
    # Floors just under what was measured. That table chooses a locus's genes from the authors' reports.
    assert confirmed > 0.78
    assert found > 0.8


def test_the_2015_study_of_56_traits_ties_no_gene_to_two(of_2015):
    rows = [each for each in of_2015.tables["gwas_associations"].to_pylist() if each["study"] == "PMID:23251661"]
    assert 0 < len(rows) < 50
    assert not any(each["diseases"] for each in rows)
    assert sum(each["term"] is None for each in rows) > len(rows) / 2


def test_genes_reach_codes_through_ccs_groups(of_2015):
    group_of = {each["code"]: each["ccs"] for each in of_2015.tables["ccs_codes"].to_pylist()}
    assert len(set(group_of.values())) == 283
    known = {"ICD9CM:250.00": 49, "ICD10CM:E11.9": 49, "ICD10CM:I10": 98, "ICD9CM:E849.0": 2621, "ICD9CM:010.00": 1}
    assert {code: group_of[code] for code in known} == known
    genes = {(each["ccs"], each["gene"]) for each in of_2015.tables["ccs_genes"].to_pylist()}
    # TCF7L2 and diabetes, FGFR2 and breast cancer, ZFHX3 and dysrhythmias, which are no Disease node.
    assert {(49, "NCBIGene:6934"), (50, "NCBIGene:6934"), (24, "NCBIGene:2263"), (106, "NCBIGene:463")} <= genes


def test_the_current_layout(read, sources):
    gwas = read(sources / "gwas/gwas_catalog_v1.0.2-associations_2020-04-30_sample.tsv.gz", graph=None)
    assert (DIABETES, "NCBIGene:6934") in pairs(gwas)
    rows = gwas.tables["gwas_associations"].to_pylist()
    assert max(each["neg_log10_p"] for each in rows) > 1000
    assert all(each["date"] and each["accession"].startswith("GCST") for each in rows)
    assert {each["term"] for each in rows if each["term_name"] == "lung carcinoma"} == {"EFO:0001071"}
