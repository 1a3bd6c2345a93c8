"""The paper's setting, which its experiments share: its patients, its graph, and PSEVs on variants of that graph."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from psev.app.evaluation.links import COMPOUND, Links, wanted_edges
from psev.app.models.inputs import BuildInputs
from psev.app.models.psev.build import RESTART
from psev.app.models.records.grouping import grouped_parts, nodes_of_kinds
from psev.app.storage.run import Run
from psev.core.arrays import Bools, Floats, Ints
from psev.core.errors import TooLittleDataError
from psev.core.graph import Graph
from psev.core.identifiers import DISEASE, GENE, GWAS_EDGE
from psev.engine.evaluation.graphs import between, of_types, without
from psev.engine.psev.mixing import mix
from psev.engine.psev.restarts import Cooccurrence, Restarts
from psev.engine.walk.adjacency import adjacency_of
from psev.engine.walk.solver import solve_basis
from psev.loaders.side_effect_sites import Sites

WHO_COUNTS = "Only patients with one of the graph's diseases count."


@dataclass(frozen=True, eq=False)
class Scores:
    """Of some items, for some queries."""

    queries: Ints  # positions in the graph, ascending
    items: Ints  # positions in the graph, ascending
    with_patients: Floats  # (queries, items)
    without_patients: Floats  # (queries, items)
    degree: Ints  # (items,) in the graph that was walked

    def of(self, links: Links) -> "Scores":
        rows, columns = self.queries.searchsorted(links.queries), self.items.searchsorted(links.items)
        own, alone = (each[rows][:, columns] for each in (self.with_patients, self.without_patients))
        return Scores(links.queries, links.items, own, alone, self.degree[columns])


def served_scores(run: Run, links: Links) -> Scores:
    """The z-scores that `psev rank` gives."""
    psevs, rows = run.psevs, run.psevs.nodes.searchsorted(links.queries)
    cells = np.ix_(rows, links.items)
    alone = psevs.basis[cells] / psevs.basis_sums[rows, None].astype(np.float32)
    z = psevs.standard.z(psevs.values[cells], links.items), psevs.standard_without_patients.z(alone, links.items)
    return Scores(links.queries, links.items, *z, run.graph.adjacency.degree[links.items])


@dataclass(frozen=True, eq=False)
class Population:
    """The patients with one of the graph's diseases."""

    entry_points: Ints  # positions in the graph, ascending
    restarts: Floats  # (entry points, entry points)

    @property
    def note(self) -> str:
        """It does not count the patients: less those of a disease, they could be a few."""
        return f"{WHO_COUNTS} They give {len(self.entry_points):,} PSEVs."


@dataclass(frozen=True, eq=False)
class Walks:
    """PSEVs on one graph. They are mixed when asked, for one node type at a time."""

    population: Population
    basis: Floats  # (entry points, nodes)
    degree: Ints  # (nodes,)
    threads: int

    @classmethod
    def of(cls, inputs: BuildInputs, population: Population, name: str, graph: Graph) -> "Walks":
        sources, types, threads = population.entry_points, inputs.run.graph.type_numbers, inputs.threads
        with inputs.progress.stage(f"Walking: {name}", len(sources)) as advance:
            adjacency, _ = adjacency_of(graph)
            basis = solve_basis(adjacency, types, sources, RESTART, threads=threads, advance=advance)
        return cls(population, basis, adjacency.degree, threads)

    def scores(self, items: Ints, *, standardised: bool = True) -> Scores:
        """Of every entry point, for the nodes from the first to the last of these items."""
        span, sums = slice(items[0], items[-1] + 1), self.basis.sum(axis=1, dtype=np.float64)
        vectors = mix(self.population.restarts, self.basis[:, span], sums, threads=self.threads)
        both = vectors.values, self.basis[:, span] / sums[:, None].astype(np.float32)
        if standardised:
            both = vectors.standard.z(both[0]), vectors.standard_without_patients.z(both[1])
        return Scores(self.population.entry_points, np.arange(span.start, span.stop), *both, self.degree[span])

    def with_entry_points_shuffled(self) -> "Walks":
        """The patients of each entry point enter the graph at another's node."""
        return replace(self, basis=np.random.default_rng(0).permutation(self.basis))


class Study:
    """Each part is made when an experiment first needs it."""

    def __init__(self, inputs: BuildInputs, sites: Sites | None) -> None:
        self.inputs = inputs
        self.sites = sites
        self.graph = inputs.graph
        self.nodes = inputs.run.graph

    @cached_property
    def gwas(self) -> Bools:
        """The edges that psev adds, which the paper's graph does not have."""
        return of_types(self.graph, [GWAS_EDGE])

    @cached_property
    def population(self) -> Population:
        records, size, min_patients = self.inputs.run.records, len(self.nodes.ids), self.inputs.min_patients
        diseases, parts = self.nodes.spans.get(DISEASE, slice(0, 0)), []
        for part in grouped_parts(records, nodes_of_kinds(records, size)):
            has = part.has()
            parts.append(has[np.flatnonzero(has[:, diseases].sum(axis=1))])
        entry_points = np.flatnonzero(sum(np.bincount(has.indices, minlength=size) for has in parts) >= min_patients)
        if not len(entry_points):
            raise TooLittleDataError(
                f"It needs {min_patients} patients who have one of the graph's diseases and share an entry point.",
                "Load more diagnoses, or see `psev coverage` for those that reach no node.",
            )
        shared = Cooccurrence.summed(Cooccurrence.of(has[:, entry_points]) for has in parts)
        return Population(entry_points, Restarts.of(shared, min_patients).cohorts)

    def links(self, one: str, other: str, edges: Bools | None = None) -> Links:
        edges = wanted_edges(self.graph, one, other) if edges is None else edges
        return Links.of_edges(self.nodes, self.graph, edges, (one, other), self.population.entry_points, WHO_COUNTS)

    def walk(self, name: str, graph: Graph) -> Walks:
        return Walks.of(self.inputs, self.population, name, graph)

    def held_out(self, type: str) -> Bools:
        """Every edge from a node of this type to a gene or to its own type, and the GWAS edges."""
        return between(self.graph, type, GENE) | between(self.graph, type, type) | self.gwas

    @cached_property
    def intact(self) -> Walks:
        return self.walk("intact", without(self.graph, self.gwas))

    @cached_property
    def deleted(self) -> Walks:
        return self.walk("disease edges deleted", without(self.graph, self.held_out(DISEASE)))

    @cached_property
    def compound_edges_deleted(self) -> Walks:
        return self.walk("compound edges deleted", without(self.graph, self.held_out(COMPOUND)))
