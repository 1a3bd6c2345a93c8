"""From the arrays of an analysis to what a study reports."""

from typing import get_args

import numpy as np

from psev.app.models.markers import results
from psev.app.models.markers.references import References
from psev.app.models.markers.table import Measurement
from psev.app.storage.run import Run
from psev.core.arrays import Floats, Ints
from psev.engine.markers.genes import by_steps, hub_genes, shared_genes
from psev.engine.markers.layout import layout
from psev.engine.markers.networks import LEVEL, Analysis
from psev.engine.markers.scores import pairwise_ranks, power_law, sum_of_ranks

_HUB_GENES = 5
_NETWORKS = get_args(results.NetworkName)


class Reporter:
    def __init__(self, run: Run, measurements: list[Measurement], analysis: Analysis, references: References) -> None:
        self._run, self._measurements, self._analysis, self._references = run, measurements, analysis, references
        self._ids = [each.id for each in measurements]
        self._genes = [references.genes.get(id, {}) for id in self._ids]
        self._gene_sets = [frozenset(each) for each in self._genes]

    def markers(self) -> list[results.Marker]:
        _, edges, ranks, _, resampled, chance = self._analysis
        pr, sr, places = pairwise_ranks(ranks), sum_of_ranks(ranks), layout(np.logical_or.reduce(edges))
        resampled_pr, resampled_sr = pairwise_ranks(resampled), sum_of_ranks(resampled)
        entry_points = {each.node for each in self._run.psevs.entry_points}
        return [
            results.Marker(
                **self._measurements[at]._asdict(),
                everybody=self._place(0, at),
                controls=self._place(1, at),
                cases=self._place(2, at),
                rank=rank,
                pr=float(pr[at]),
                pr_interval=_interval(resampled_pr[:, at]),
                pr_by_chance=_rounded(chance.pr[at]),
                p=_rounded(chance.p[at]),
                p_adjusted=_rounded(chance.adjusted[at]),
                significant=bool(chance.adjusted[at] < LEVEL),
                sr=float(sr[at]),
                sr_interval=_interval(resampled_sr[:, at]),
                x=_rounded(places[at, 0]),
                y=_rounded(places[at, 1]),
                nodes=self._nodes(at, entry_points),
                genes=len(self._genes[at]),
                hub_genes=self._hubs(at),
            )
            for rank, at in enumerate(np.lexsort([chance.p, -pr]).tolist(), 1)
        ]

    def networks(self, seed: int) -> list[results.Network]:
        shared, networks, analysis = shared_genes(self._gene_sets), [], self._analysis
        for name, weights, edges, frequency in zip(
            _NETWORKS, analysis.weights, analysis.edges, analysis.frequency, strict=True
        ):
            listed = [
                results.MarkerEdge(self._ids[a], self._ids[b], _rounded(weights[a, b]), _rounded(frequency[a, b]))
                for a, b in np.argwhere(edges)
            ]
            listed.sort(key=lambda edge: -abs(edge.weight))
            validation = [
                results.SharedGenes(
                    steps,
                    len(scores),
                    _rounded(scores.mean()) if len(scores) else None,
                    list(map(_rounded, np.quantile(scores, np.linspace(0, 1, 5)))) if len(scores) else [],
                    *p,
                )
                for steps, scores, *p in by_steps(edges, shared, seed)
            ]
            joined = int((edges | edges.T).any(axis=0).sum())
            fits = _fit(edges.sum(axis=0)), _fit(edges.sum(axis=1))
            networks.append(results.Network(name, joined, listed, *fits, validation))
        return networks

    def gene_sources(self) -> list[str]:
        return sorted({source for genes in self._genes for sources in genes.values() for source in sources})

    def notes(self) -> list[str]:
        with_genes, genes = sum(map(bool, self._genes)), len(frozenset().union(*self._gene_sets))
        notes = [f"{with_genes} of the {len(self._genes)} measurements have genes, {genes:,} in all."]
        if with_genes < 3:
            notes.append("That is too few to check the networks by. Genes need LOINC codes and `psev fetch`, or OMIM.")
        if self._analysis.chance.adjusted.min() >= LEVEL:
            notes.append("No PR is above what shuffled case labels give, so the order below may be chance.")
        return notes

    def _place(self, network: int, at: int) -> results.Place:
        edges, rank = self._analysis.edges[network], float(self._analysis.ranks[network, at])
        interval = _interval(self._analysis.resampled_ranks[:, network, at])
        return results.Place(int(edges[:, at].sum()), int(edges[at].sum()), rank, interval)

    def _nodes(self, at: int, entry_points: set[int]) -> list[results.LinkedNode]:
        graph = self._run.graph
        links = dict.fromkeys((link.node, link.outcome) for link in self._run.codebook.links_of(self._ids[at]))
        nodes = [(graph.position[id], outcome) for id, outcome in links if id in graph.position]
        return [results.LinkedNode(*graph.label(node), outcome, node in entry_points) for node, outcome in nodes]

    def _hubs(self, at: int) -> list[results.HubGene]:
        symbols, sources = self._references.symbols, self._genes[at]
        hubs = hub_genes(self._gene_sets, self._analysis.edges[0], at)
        hubs.sort(key=lambda hub: (-len(hub[1]), -len(sources[hub[0]])))
        return [
            results.HubGene(gene, symbols[gene], "Gene", [self._ids[each] for each in others], sources[gene])
            for gene, others in hubs[:_HUB_GENES]
        ]


def _fit(degrees: Ints) -> results.DegreeFit | None:
    fit = power_law(degrees)
    return results.DegreeFit(*map(_rounded, fit)) if fit else None


def _interval(values: Floats) -> tuple[float, float]:
    low, high = np.quantile(values, [0.05, 0.95], method="nearest").tolist()
    return low, high


def _rounded(value: float | np.floating) -> float:
    return round(float(value), 4)
