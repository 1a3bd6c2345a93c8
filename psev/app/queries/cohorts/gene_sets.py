"""Whether a set of genes is among a cohort's top ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from psev.app.queries.ranking import links_to_any
from psev.app.queries.results import Documented
from psev.app.storage import files
from psev.app.storage.layout import GWAS_FILE
from psev.app.storage.run import Run
from psev.core.arrays import Floats
from psev.core.comparisons import GeneSet
from psev.core.errors import NotFoundError
from psev.engine.psev.scores import best

_NAMED = 10


@dataclass
class Enrichment(Documented):
    genes: int
    """How many genes of the set are in the graph."""
    top: int
    hits: int
    """How many of the top genes are in the set."""
    linked: int
    """How many of those an edge already joins to a defining entry point. They are recalled, not found."""
    expected: float
    p_binomial: float
    """The paper's test, in which all genes are equally likely to come top."""
    expected_by_degree: float
    p_by_degree: float
    """Against random sets of genes that are as well connected. Trust this one."""
    names: list[str]
    """The hits, best first."""

    def __str__(self) -> str:
        return (
            f"{self.hits:,} of the set's {self.genes:,} genes are among the top {self.top:,}"
            + f", {self.linked:,} of them already linked" * bool(self.linked)
            + f". By chance {self.expected:.2g} would be (p = {self.p_binomial:.2g}),"
            + f" and by their degrees {self.expected_by_degree:.2g} (p = {self.p_by_degree:.2g})."
        )


class Genes:
    """A gene set, as positions among the graph's genes."""

    def __init__(self, run: Run, given: GeneSet) -> None:
        self._graph = graph = run.graph
        self.span = graph.span("Gene")
        self._is_in = np.zeros(self.span.stop - self.span.start, bool)
        unknown = []
        for text in dict.fromkeys(each.strip() for each in given.genes or _genes_of_trait(run, given)):
            key = f"ncbigene:{text}" if text.isdigit() else text.casefold()
            found = [node for node in graph.by_text.get(key, []) if graph.types[node] == "Gene"]
            self._is_in[[node - self.span.start for node in found]] = True
            unknown += [] if found else [text[:50]]
        named = ", ".join(unknown[:_NAMED]) + ", …" * (len(unknown) > _NAMED)
        if not self._is_in.any():
            raise NotFoundError(f"No gene of the set is in the graph: {named}.", "Give gene symbols or Entrez ids.")
        self.notes = [f"Genes of the set that are not in the graph: {len(unknown):,} ({named})."] * bool(unknown)
        self._top = min(given.top or int(self._is_in.sum()), len(self._is_in))

    def among_top(self, scores: Floats, defining: Sequence[int]) -> Enrichment:
        from psev.engine.cohorts.enrichment import binomial, degree_matched  # SciPy is slow to import.

        top = best(scores, self._top, self._graph.id_order[self.span])
        in_top = np.isin(np.arange(len(scores)), top)
        hits = top[self._is_in[top]] + self.span.start
        names = [self._graph.names[gene] for gene in hits.tolist()]
        linked = sum(map(bool, links_to_any(self._graph, defining, hits)))
        plain = binomial(self._is_in, in_top)
        matched = degree_matched(self._is_in, in_top, self._graph.adjacency.degree[self.span])
        return Enrichment(int(self._is_in.sum()), len(top), len(names), linked, *plain, *matched, names)


def _genes_of_trait(run: Run, given: GeneSet) -> list[str]:
    path = run.snapshot.folder / GWAS_FILE
    if not path.exists():
        raise NotFoundError("No GWAS Catalog was loaded.", "Name one under [gwas] and load again, or list the `genes`.")
    traits, trait = run.private(path, _read_traits), " ".join(str(given.trait).casefold().split())
    # The name of a disease of the graph stands for all the traits that map to it.
    diseases = (run.graph.ids[node].casefold() for node in run.graph.by_text.get(trait, []))
    trait = next((name for name in (trait, *diseases) if name in traits), trait)
    if trait not in traits:
        closest = "; ".join(get_close_matches(trait, traits, n=5))
        remedy = "Give its name or EFO id." + f" The closest are: {closest}." * bool(closest)
        raise NotFoundError(f"The Catalog has no trait '{given.trait}'.", remedy)
    genes = sorted({gene for gene, direction in traits[trait] if given.direction in (None, direction)})
    if not genes:
        raise NotFoundError(f"No gene is known to {given.direction} {trait}.", "Leave out `direction`.")
    return genes


def _read_traits(path: Path) -> dict[str, set[tuple[str, str]]]:
    columns = files.read_table(path).select(["gene", "direction", "diseases", "trait", "term", "term_name"]).columns
    traits = defaultdict(set)
    for gene, direction, diseases, *names in zip(*(column.to_pylist() for column in columns), strict=True):
        for name in filter(None, [*names, *(diseases or ())]):
            traits[name.casefold()].add((gene, direction))
    return dict(traits)
