"""Genes not yet linked to a condition."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

import numpy as np

from psev.app.queries.parameters import About, Exclude, Limit, Offset
from psev.app.queries.paths import Path, PathFinder
from psev.app.queries.results import Documented, NodeLabel, Page, check_choice, check_range, flat, page
from psev.app.storage.run import Run
from psev.core.limits import DEFAULT_LIMIT, MAX_PATHS_EACH
from psev.engine.psev.scores import best

Ranker = Literal["discovery", "graph"]
GENES_WITH_PATHS = 100
_COLUMNS = ("id", "name", "rank", "score", "popularity", "specific", "links", "related")


@dataclass
class Candidate(NodeLabel):
    rank: int
    """Its place in this list, from 1."""
    score: float
    """`popularity` plus `specific`. It orders one condition's genes, and is no probability."""
    popularity: float
    """What the gene would score for a typical disease."""
    specific: float
    """What this condition adds to that, or takes away."""
    parts: dict[str, float]
    """Each ingredient's share of `specific`."""
    links: list[str]
    """The types of the edges that already join it to the query."""
    related: list[str]
    """The diseases and GWAS traits, three at most, that have this gene and count most for the query."""
    paths: list[Path]
    """Its likeliest shortest paths from the query, other than a direct edge; for the first 100 genes of a page."""


@dataclass
class LikeDisease(NodeLabel):
    likeness: float
    """From 0 to 1: in symptoms, anatomy, drugs, name and patients. No gene goes into it."""


@dataclass
class CandidateQuery(Documented):
    id: str
    """A node's, or an EHR code that maps to none."""
    name: str
    type: str
    """A node type, or `Code`."""
    genes: int
    """How many genes are taken as its own: its associations, and the hits of a GWAS trait of the same name."""
    like: list[LikeDisease]
    """The diseases most like it, among those that the rankers learnt from."""
    note: str
    """What its ranking rests on, and how far that has been measured."""


@dataclass
class Candidates(Page):
    query: CandidateQuery
    ranker: Ranker
    items: list[Candidate]

    def rows(self) -> list[dict[str, Any]]:
        return [
            flat(item, without=["parts", "paths"]) | item.parts | {"paths": "\n".join(map(str, item.paths))}
            for item in self.items
        ]

    def tables(self) -> list[list[dict[str, Any]]]:
        rows = self.rows()
        names = [name for name in (*_COLUMNS, "paths") if any(row[name] != "" for row in rows)]
        return [[{name: row[name] for name in names} for row in rows]]

    def remarks(self) -> list[str]:
        query = self.query
        like = f" Most like: {', '.join(each.name for each in query.like[:3])}." if query.like else ""
        return [f"Candidate genes for {query.name} ({query.id}).{like}", query.note]


def candidates(
    run: Run,
    node: Annotated[str, About("A disease, symptom or side effect by id or name, or a diagnosis code.", "DOID:2377")],
    *,
    ranker: Annotated[Ranker, About("What later studies tend to find, or what the graph alone says.")] = "discovery",
    known: Annotated[bool, About("Rank the genes that are already linked instead.")] = False,
    paths: Annotated[int, About("Paths per gene.", most=MAX_PATHS_EACH)] = 1,
    exclude: Exclude = (),
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Candidates:
    """The genes that no edge joins to a disease, symptom, side effect or EHR code, best first.

    `discovery` ranks by what later studies tend to find; `graph` reads no link of the condition or of the gene.

    >>> workspace.candidates("asthma").to_pandas()
    """
    from psev.app.models.candidates.questions import Question  # Slow to import, and other queries do without.

    check_choice("ranker", ranker, get_args(Ranker))
    check_choice("known", known, (True, False))
    check_range("paths", paths, MAX_PATHS_EACH)
    graph, shown, finder = run.graph, page(limit, offset), PathFinder(run.graph, False, exclude)
    question = Question.of(run, node)
    scores, span = question.scores(ranker), graph.span("Gene")
    specific, total = scores.specific, scores.total

    kept = np.flatnonzero(question.linked == known)
    chosen = kept[best(total[kept], shown.stop, graph.id_order[span][kept])[shown]]
    genes, source = chosen + span.start, question.node
    links = [[] for _ in genes] if source is None else graph.links(source, genes)
    parts = np.array([part[chosen] for part in scores.parts.values()]).T.tolist()
    columns = (column.tolist() for column in (genes, total[chosen], scores.popularity[chosen], specific[chosen]))
    items = [
        Candidate(
            *graph.label(gene),
            rank=shown.start + place + 1,
            score=score,
            popularity=popularity,
            specific=own,
            parts=dict(zip(scores.parts, parts[place], strict=True)),
            links=links[place],
            related=related,
            paths=[],
        )
        for place, (gene, score, popularity, own, related) in enumerate(
            zip(*columns, question.related(ranker, chosen), strict=True)
        )
    ]
    if source is not None and paths:
        for item, gene in zip(items[:GENES_WITH_PATHS], genes.tolist(), strict=False):
            item.paths = finder.between(source, gene, slice(0, paths))[1]
    like = [LikeDisease(*graph.label(disease), likeness) for disease, likeness in question.like()]
    query = CandidateQuery(*question.label, question.genes, like, question.note(ranker))
    return Candidates(run.id, run.notice, len(kept), query, ranker, items)
