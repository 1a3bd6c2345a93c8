"""From what a user types to a condition, its scores and its evidence."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import diags_array, vstack

from psev.app.models.candidates.associations import is_association
from psev.app.models.candidates.stored import CandidateModel
from psev.app.queries.lookup import find_codes, find_recorded_node
from psev.app.queries.search import tidy
from psev.app.storage.run import Run
from psev.core.arrays import Bools, Ints
from psev.core.codes import code_curie, domain_of, parse_code, system_of
from psev.core.errors import NotFoundError, QueryError
from psev.core.identifiers import CONDITION_TYPES, DISEASE, GENE
from psev.engine.candidates.conditions import Condition, Scores
from psev.engine.psev.scores import best

_LIKE, _RELATED = 5, 3
_HYPOTHESES = "These are hypotheses: most will not be confirmed."
_NOTES = {
    "with genes": "Ranked from its own genes and those of related diseases and traits.",
    "namesake": "The GWAS Catalog has studied it, though the graph has no such edges, so top genes may be known.",
    "graph": "Ranked from what the genes of like diseases look like, without its own links or any gene's.",
    "without genes": "The graph associates no gene with it, so it is ranked from its name, its patients and like "
    "diseases, which finds fewer.",
    "no disease": "Quality is measured only on Disease nodes, so much less is known about this list.",
    "nothing": "Nothing ties it to any disease, so the list is little more than gene popularity.",
    "undated": "With no dated GWAS associations, the weights were learnt from hidden links, not later discoveries.",
}


@dataclass(frozen=True, eq=False)
class Question:
    run: Run
    model: CandidateModel
    label: tuple[str, str, str]
    node: int | None  # None for a code that maps to no node
    condition: Condition
    linked: Bools  # (genes,) by an edge of any type

    @classmethod
    def of(cls, run: Run, text: str) -> "Question":
        model, graph = CandidateModel.of(run), run.graph
        span = graph.span(GENE)
        try:
            node = find_recorded_node(run, text)
        except NotFoundError:
            if (code := _unmapped_diagnosis(run, model, tidy(text))) is None:
                raise
            description = run.codebook.descriptions.get(code, "")
            condition, linked = model.code_condition(code, description), np.zeros(span.stop - span.start, bool)
            return cls(run, model, (code, description or code, "Code"), None, condition, linked)
        id, name, type = label = graph.label(node)
        if type not in CONDITION_TYPES:
            remedy = "Name a disease, symptom, side effect or diagnosis code; `rank` and `similar` take other nodes."
            raise QueryError(f"{name} ({id}) is a node of type {type}, not a condition.", remedy)
        neighbours = graph.neighbours(node)
        genes = neighbours[(span.start <= neighbours) & (neighbours < span.stop)]
        linked, associated = np.zeros((2, span.stop - span.start), np.float32)
        linked[genes - span.start] = 1
        associated[genes - span.start] = [any(map(is_association, types)) for types in graph.links(node, genes)]
        return cls(run, model, label, node, model.node_condition(node, name, associated), linked > 0)

    @property
    def genes(self) -> int:
        return 0 if self.condition.genes is None else int(self.condition.genes.sum())

    def scores(self, ranker: str) -> Scores:
        return (self.model.graph if ranker == "graph" else self.model.discovery).scores(self.condition)

    def like(self) -> list[tuple[int, float]]:
        likeness, nodes = self.model.graph.likeness(self.condition), self.model.diseases[self.model.graph.anchors]
        return [(int(nodes[each]), float(likeness[each])) for each in best(likeness, _LIKE) if likeness[each] > 0]

    def related(self, ranker: str, genes: Ints) -> list[list[str]]:
        """For each gene, the traits and diseases whose votes lift it most. The graph ranker counts no votes."""
        if ranker == "graph":
            return [[] for _ in genes]
        ingredients, names = self.model.discovery.ingredients, self.run.graph.names
        genetics, votes = ingredients.genetics, ingredients.votes(self.condition)
        # Each kind of vote has its own scale.
        shares = [each / max(each.sum(), 1e-20) for each in votes]
        weights = np.concatenate([shares[0] + shares[1], shares[2] + shares[3]])
        voters = [*(f"{trait} (GWAS)" for trait in genetics.traits), *(names[node] for node in self.model.diseases)]
        cast = (diags_array(weights) @ vstack([genetics.trait_genes[:, genes], genetics.links[:, genes]])).tocsc()
        cast.eliminate_zeros()
        order = np.lexsort((-cast.data, np.repeat(np.arange(len(genes)), np.diff(cast.indptr))))
        ordered = cast.indices[order].tolist()
        return [
            list(dict.fromkeys(voters[voter] for voter in ordered[start : min(stop, start + _RELATED)]))
            for start, stop in pairwise(cast.indptr.tolist())
        ]

    def note(self, ranker: str) -> str:
        genes, is_graph = self.condition.genes, ranker == "graph"
        has_genes = genes is not None
        applies = {
            "with genes": has_genes and not is_graph,
            "namesake": not is_graph and genes is not None and bool((genes > self.linked).any()),
            "graph": is_graph,
            "without genes": not has_genes and not is_graph,
            "no disease": self.label[2] != DISEASE,
            "nothing": not has_genes and not self.like(),
            "undated": not is_graph and self.model.discovery.taught_by != "dates",
        }
        return " ".join([*(text for name, text in _NOTES.items() if applies[name]), _HYPOTHESES])


def _unmapped_diagnosis(run: Run, model: CandidateModel, text: str) -> str | None:
    """A code that is common or that a vocabulary describes. So a rare code looks like one that nobody has."""
    book = run.codebook
    systems = sorted({*run.psevs.systems, *map(system_of, model.codes)})
    spellings = [parse_code(text) or "", *(code_curie(system, text) for system in systems if text)]
    for code in (*spellings, *find_codes(run, text), *book.codes_called(text)):
        if code in model.code_rows or (code in book.descriptions and domain_of(code) == "diagnosis"):
            return code
    return None
