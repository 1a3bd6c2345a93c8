"""The stored figures against dense solves and plain loops."""

from collections import Counter
from statistics import mean

import numpy as np
import pytest
from scipy import stats
from scipy.cluster.hierarchy import leaves_list, linkage

from tests.evaluation.town import GOLD, IDS, NODES, PAPERS, built_town, edges, patients
from tests.oracles import as_vector, dense_psev, literal_restarts, transition_matrix, z_scores

DISEASE_EDGES = {"DaG", "DuG", "DrD", "GWAS_DgG"}
COMPOUND_EDGES = {"CbG", "CdG", "CrC", "GWAS_DgG"}
POPULARITY = "popularity (sees others' links)"


def walked(deleted, *, everybody=False):
    """Each entry point's z-scores with patients and without, and each node's degree."""
    kept = [each for each in patients() if everybody or each & set(NODES["Disease"])]
    restarts, _, _ = literal_restarts(kept, 11)
    pairs = [(IDS.index(source), IDS.index(target)) for source, type, target in edges() if type not in deleted]
    transition = transition_matrix(len(IDS), pairs)

    def z(restarts):
        vectors = z_scores(np.array([dense_psev(transition, as_vector(each, IDS)) for each in restarts.values()]))
        return {id: dict(zip(IDS, vector, strict=True)) for id, vector in zip(restarts, vectors, strict=True)}

    return z(restarts), z({id: {id: 1} for id in restarts}), dict(zip(IDS, (transition > 0).sum(axis=0), strict=True))


def links_of(pairs, type, other):
    pairs = {*pairs, *(pair[::-1] for pair in pairs)}
    links = {id: {item for item in NODES[other] if (id, item) in pairs} for id in NODES[type]}
    return {id: items for id, items in links.items() if items}


def of_types(*types):
    return [(source, target) for source, type, target in edges() if type in types]


def hits(scores, true, items):
    last = sorted((scores[item] for item in items), reverse=True)[len(true) - 1]
    above, tied = {item for item in items if scores[item] > last}, {item for item in items if scores[item] == last}
    return len(above & true) + (len(true) - len(above)) * len(tied & true) / len(tied)


def expected_folds(walks, links, items, noun, *, left_out=None, as_share=False):
    z, alone, degree = walks
    counts = Counter(item for each in links.values() for item in each)
    competing = {id: set(items) - {id} - (left_out or {}).get(id, set()) for id in links}
    true = {id: links[id] & competing[id] for id in links if id in z and links[id] & competing[id]}
    rankings = {
        "PSEV": lambda id: [z[id]],
        "without patients": lambda id: [alone[id]],
        f"wrong {noun}": lambda id: [z[other] | {other: -np.inf} for other in true if other != id],
        "degree": lambda id: [degree],
        POPULARITY: lambda id: [counts - Counter(links[id])],
    }
    chance = sum(len(true[id]) * (1 if as_share else len(true[id]) / len(competing[id])) for id in true)
    return {
        method: sum(mean(float(hits(each, true[id], competing[id])) for each in of(id)) for id in true) / chance
        for method, of in rankings.items()
    }


def stored(workspace, id, condition, measure):
    (experiment,) = (each for each in workspace.evaluation().items if each.id == id)
    return {each.method: each for each in experiment.figures if (each.condition, each.measure) == (condition, measure)}


def values(*where):
    return {method: figure.value for method, figure in stored(*where).items()}


@pytest.mark.parametrize(
    ("id", "one", "other", "sought", "deleted"),
    [
        ("disease-genes", "Disease", "Gene", "DaG", DISEASE_EDGES),
        ("disease-diseases", "Disease", "Disease", "DrD", DISEASE_EDGES),
        ("compound-compounds", "Compound", "Compound", "CrC", COMPOUND_EDGES),
        ("compound-genes", "Compound", "Gene", "CbG", COMPOUND_EDGES),
    ],
)
def test_recovery_and_its_controls(town, id, one, other, sought, deleted):
    links = links_of(of_types(sought), one, other)
    among = {"fold, all genes": NODES[other], "fold, linked genes": set().union(*links.values())}
    for condition, walks in {"intact": walked({"GWAS_DgG"}), "deleted": walked(deleted)}.items():
        for measure, items in (among if other == "Gene" else {"fold": NODES[other]}).items():
            expected = expected_folds(walks, links, items, one.lower())
            assert values(town, id, condition, measure) == pytest.approx(expected)


def test_as_served_keeps_everybody_and_the_gwas_edges(town):
    links = links_of(of_types("DaG"), "Disease", "Gene")
    expected = expected_folds(walked(set(), everybody=True), links, NODES["Gene"], "disease")
    assert values(town, "disease-genes", "as served", "fold, all genes") == pytest.approx(expected)


def test_p_and_the_lead(town):
    links, (z, _, _) = links_of(of_types("DaG"), "Disease", "Gene"), walked(DISEASE_EDGES)
    tests = [
        (int(hits(z[id], true, NODES["Gene"])), len(true), len(true) / 70) for id, true in links.items() if id in z
    ]
    joined = stats.combine_pvalues([stats.binomtest(*test, alternative="greater").pvalue for test in tests])
    folds = stored(town, "disease-genes", "deleted", "fold, all genes")
    assert (folds["PSEV"].p, folds["PSEV"].n) == (pytest.approx(joined.pvalue), len(tests))
    lead = stored(town, "disease-genes", "deleted", "lead, all genes")["PSEV"]
    assert lead.low < lead.value == pytest.approx(folds["PSEV"].value - folds["wrong disease"].value)


def test_every_measure_has_an_interval_and_all_four_controls(town):
    figures = town.evaluation().to_pandas()
    assert set(figures.experiment) == {*PAPERS, "added-back-by-type"}
    # These are no mean over queries of one ranking.
    figures = figures[~figures.condition.str.match("cluster|permuted") & ~figures.measure.str.match("lead")]
    assert (figures.low <= figures.high).all()
    assert (figures.groupby(["experiment", "condition", "measure"]).size() == 5).all()
    assert (figures.is_control == ((figures.method != "PSEV") | (figures.experiment == "nulls"))).all()


def test_the_nulls_fall_to_chance(town):
    assert values(town, "disease-genes", "intact", "fold, all genes")["PSEV"] > 4
    assert values(town, "nulls", "permuted vectors", "fold, all genes")["PSEV"] == pytest.approx(1, abs=0.05)
    for condition in ("shuffled edges", "shuffled entry points"):
        assert values(town, "nulls", condition, "fold, all genes")["PSEV"] < 2.5


def test_the_curve_rises_from_deleted_to_intact(town):
    curve = [values(town, "added-back", f"{share}% back", "ASSOCIATES_DaG fold, all") for share in range(0, 101, 25)]
    ends = [values(town, "disease-genes", condition, "fold, all genes") for condition in ("deleted", "intact")]
    assert [curve[0], curve[-1]] == ends
    assert [each["PSEV"] for each in curve] == sorted(each["PSEV"] for each in curve)
    assert values(town, "added-back", "75% back", "ASSOCIATES_DaG fold, hidden")["PSEV"] < curve[3]["PSEV"]
    assert not stored(town, "added-back", "100% back", "ASSOCIATES_DaG fold, hidden")


def test_one_type_added_back(town):
    links, back = (links_of(of_types(type), "Disease", "Gene") for type in ("DaG", "GWAS_DgG"))
    for measure, left_out in {"fold, all": None, "fold, hidden": back}.items():
        expected = expected_folds(walked({"DaG", "DuG", "DrD"}), links, NODES["Gene"], "disease", left_out=left_out)
        assert values(town, "added-back-by-type", "GWAS_DgG back", measure) == pytest.approx(expected)


def test_first_neighbours(town):
    links = links_of(of_types("DaG", "DuG"), "Disease", "Gene")
    expected = expected_folds(walked({"GWAS_DgG"}), links, NODES["Gene"], "entry point", as_share=True)
    assert values(town, "first-neighbours", "Disease to Gene", "share of the top") == pytest.approx(expected)


def test_side_effects_are_placed_without_any_edge_that_says_where(town, tmp_path):
    links, walks = links_of(GOLD, "SideEffect", "Anatomy"), walked({"GWAS_DgG"})

    def correlations(z):
        column = {id: [row[id] for row in z.values()] for id in IDS}
        return {id: {site: np.corrcoef(column[id], column[site])[0, 1] for site in NODES["Anatomy"]} for id in links}

    told = built_town(tmp_path, edges() + [(effect, "occurs_in", site) for effect, site in set(GOLD)])
    told.evaluate(only=["side-effect-anatomy"])
    for condition, each in {"own PSEV": walks, "across PSEVs": (*map(correlations, walks[:2]), walks[2])}.items():
        expected = pytest.approx(expected_folds(each, links, NODES["Anatomy"], "side effect"))
        assert values(town, "side-effect-anatomy", condition, "fold") == expected
        assert values(told, "side-effect-anatomy", condition, "fold") == expected


@pytest.mark.parametrize("edges_are", ["intact", "deleted"])
def test_the_heatmap(town, edges_are):
    z, _, _ = walked(set(), everybody=True) if edges_are == "intact" else walked(DISEASE_EDGES)
    links, heatmap = links_of(of_types("DaG"), "Disease", "Gene"), town.heatmap(edges=edges_are)
    diseases, genes = sorted(links.keys() & z.keys()), sorted(set().union(*links.values()))
    ranks = stats.rankdata([[-z[id][gene] for gene in genes] for id in diseases], axis=1)
    rows, columns = (leaves_list(linkage(each, "average")) for each in (ranks, ranks.T))
    diseases, genes = [diseases[row] for row in rows], [genes[column] for column in columns]
    assert [each.id for each in heatmap.diseases + heatmap.genes] == diseases + genes
    assert heatmap.values == ranks[rows][:, columns].tolist()
    assert [{genes[column] for column in row} for row in heatmap.links] == [links[id] for id in diseases]

    assert len(heatmap.disease_clusters) > 1
    lift = np.mean(heatmap.values, axis=0) - heatmap.values
    for cluster in heatmap.disease_clusters:
        own = heatmap.gene_clusters[cluster.gene_cluster]
        lifts = [lift[cluster.start : cluster.stop, each.start : each.stop].mean() for each in heatmap.gene_clusters]
        assert lifts[cluster.gene_cluster] == max(lifts)
        counts = Counter(gene for id in diseases[cluster.start : cluster.stop] for gene in links[id])
        for each in cluster.enrichment:
            inside = [own.start <= column < own.stop for column in range(len(genes))]
            table = stats.contingency.crosstab(inside, [counts[gene] >= each.diseases for gene in genes]).count
            assert each.p == pytest.approx(stats.fisher_exact(table, alternative="greater").pvalue)
            assert each.fold == pytest.approx(table[1, 1] / stats.contingency.expected_freq(table)[1, 1])


def test_the_clusters_experiment_pools_the_heatmaps_clusters(town):
    each = [cluster.enrichment[0] for cluster in town.heatmap(edges="deleted").disease_clusters]
    pooled, first = (values(town, "clusters", of, "fold, genes of 1+ diseases") for of in ("all clusters", "cluster 1"))
    assert pooled["PSEV"] == pytest.approx(sum(one.genes for one in each) / sum(one.expected for one in each))
    assert first["PSEV"] == pytest.approx(each[0].fold)


def test_a_graph_with_other_edge_types_gives_the_same_figures(town, tmp_path):
    names = {"DaG": "disease_protein", "DrD": "disease_disease"}
    renamed = built_town(tmp_path, [(source, names.get(type, type), target) for source, type, target in edges()])
    only = ["disease-genes", "disease-diseases"]
    assert renamed.evaluate(only=only).rows() == town.evaluation(only=only).rows()
