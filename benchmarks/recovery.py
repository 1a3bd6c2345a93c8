"""How well each disease's top K genes recover its K DaG edges on NHDS, beside the controls.

The edges are in the graph, so this shows what a PSEV keeps of it, not what it can predict.
"""

import random
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.common import nhds_workspace, without_gwas
from psev import Workspace

ALL = 25_000


def disease_genes(workspace: Workspace) -> dict[str, set[str]]:
    diseases = (each.id for each in workspace.entry_points(type="Disease", limit=ALL).items)
    genes = {id: {edge.target for edge in workspace.edges(id, type="DaG", limit=ALL).items} for id in diseases}
    return {id: linked for id, linked in genes.items() if linked}


def ranked_genes(workspace: Workspace, known: Mapping[str, set[str]], by: str = "rank") -> dict[str, list[str]]:
    rankings = {id: workspace.rank(id, type="Gene", limit=ALL).items for id in known}
    return {id: [gene.id for gene in sorted(genes, key=lambda g: getattr(g, by))] for id, genes in rankings.items()}


def fold_change(known: Mapping[str, set[str]], rankings: Mapping[str, Sequence[str]]) -> float:
    """The hits summed over diseases, divided by the sum expected at random."""
    hits = sum(len(genes.intersection(rankings[id][: len(genes)])) for id, genes in known.items())
    return hits / sum(len(genes) ** 2 / len(rankings[id]) for id, genes in known.items())


def main(workspace: Workspace) -> None:
    known = disease_genes(workspace)
    by_z, alone = ranked_genes(workspace, known), ranked_genes(workspace, known, "rank_without_patients")
    genes = workspace.nodes(type="Gene", limit=ALL).items
    by_degree = [gene.id for gene in sorted(genes, key=lambda gene: -gene.degree)]
    shuffled = random.Random(0).sample(list(known), len(known))
    methods = {
        "PSEV, by z": by_z,
        "The same walk without patients": alone,
        "Another disease's PSEV": {id: by_z[shuffled[place - 1]] for place, id in enumerate(shuffled)},
        "Genes by degree": dict.fromkeys(known, by_degree),
    }
    linked = set().union(*known.values())
    print(f"{len(known)} diseases. Fold change among all {len(genes):,} genes, and their {len(linked):,} linked ones:")
    for name, rankings in methods.items():
        among_linked = {id: [gene for gene in ranking if gene in linked] for id, ranking in rankings.items()}
        print(f"{name:<32}{fold_change(known, rankings):6.1f}{fold_change(known, among_linked):6.1f}")
    same = sorted(len(set(by_z[id][:50]) & set(alone[id][:50])) for id in known)
    print(f"Of the median disease's top 50 genes, {same[len(same) // 2]} are also there without patients.")


if __name__ == "__main__":
    with nhds_workspace() as built, tempfile.TemporaryDirectory() as folder:
        print("On Hetionet's edges alone")
        main(without_gwas(built, Path(folder)))
        print("\nWith the demo's GWAS edges, whose genes compete for the top places")
        main(built)
