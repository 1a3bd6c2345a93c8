"""Builds D2D and, where there are GWAS genes, DAG2D."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from psev.app.highlights import highlights_of
from psev.app.models.embeddings.corpus import Corpus, reading_corpus
from psev.app.models.embeddings.evidence import Evidence
from psev.app.models.embeddings.fitting import fit, tuned
from psev.app.models.embeddings.genes import GeneLinks
from psev.app.models.embeddings.stored import CODE, FOLDER, Embeddings, Item, Lists, embeddings_of
from psev.app.models.inputs import BuildInputs
from psev.app.models.registry import Model
from psev.app.queries.embedded import embedded_neighbours
from psev.app.storage.run import Run
from psev.app.storage.versions import Draft
from psev.core.arrays import Floats, Ints
from psev.core.errors import TooLittleDataError
from psev.core.graph import Node
from psev.core.identifiers import CONDITION_TYPES, DISEASE, GENE
from psev.core.privacy import rounded_count
from psev.core.store import Highlights
from psev.engine.embeddings.spaces import pooled
from psev.engine.embeddings.training import GeneProfiles
from psev.engine.sparse import incidence

PUBLISHED_NEIGHBOURS = 10
PUBLISHED_GENES = 20


def build_embeddings(inputs: BuildInputs, draft: Draft) -> str:
    settings, graph = inputs.settings.embeddings, inputs.run.graph
    with reading_corpus(inputs) as corpus:
        fitted = fit(corpus, tuned(corpus, settings) if settings.tune else settings)
        conditions, condition_codes = _conditions(corpus)
        members = csr_array(vstack([eye_array(len(corpus.codes), dtype=np.int32), condition_codes], format="csr"))
        evidence = Evidence.of(corpus, members)
    items = _recorded_items(corpus, conditions, evidence)
    # Rounded weights, or a condition's vector would give its codes' exact counts.
    stays = evidence.stays[: len(corpus.codes)]

    def with_conditions(codes: Floats, *more: Floats) -> Floats:
        return np.concatenate([codes, pooled(codes, condition_codes, stays), *more])

    points = {"d2d": with_conditions(fitted.points())}
    entry = {"settings": fitted.settings.model_dump(), "codes": len(corpus.codes)}
    try:
        links = GeneLinks.of(inputs, corpus.codes)
        links.require_genes(inputs)
    except TooLittleDataError as error:
        entry["no_dag2d"] = str(error)
        about_genes = f"Built no DAG2D. {error}"
    else:
        genes = GeneProfiles.of(links.code_genes)
        points["dag2d"] = with_conditions(*fitted.with_genes(genes))
        members = csr_array(vstack([members, genes.codes], format="csr"))
        rows = zip(links.genes, (len(items) + genes.of_gene).tolist(), strict=True)
        items += [Item(*graph.label(graph.position[gene]), row, None, None, False) for gene, row in rows]
        about_genes = f"DAG2D adds {len(links.genes):,} genes. Those that are linked to the same codes share a vector."

    shared = evidence.shared_stays
    partners = Lists(shared.indptr, shared.indices)
    embeddings = Embeddings(items, points, _by_stays(members, stays), partners, shared.data, evidence.relative_risks)
    embeddings.save(draft.folder / FOLDER)
    draft.manifest[FOLDER] = entry
    used, recorded = (rounded_count(count, inputs.min_patients) for count in (corpus.size, corpus.recorded))
    rest = " (those with two common diagnoses, past the age of one)" if used < recorded else ""
    return (
        f"Built D2D for {len(corpus.codes):,} codes and {len(conditions):,} conditions from about {used:,} of "
        f"{recorded:,} stays{rest}, with {fitted.settings.dimensions} dimensions and a window of "
        f"{fitted.settings.window}. {_about_twins(corpus)}{about_genes}"
    )


def embedding_highlights(run: Run) -> Iterator[Highlights]:
    embeddings = embeddings_of(run, "d2d")
    for item in embeddings.items:
        query, is_disease = Node(item.id, item.name, item.type), item.type == DISEASE or item.side_effect_only
        if item.type == CODE or is_disease:
            nearest = embedded_neighbours(run, item.id, "d2d", None, None, slice(0, PUBLISHED_NEIGHBOURS))
            yield highlights_of("D2D", query, nearest.items, "similarity", "stays", "relative_risk")
        if is_disease and "dag2d" in embeddings.points:
            genes = embedded_neighbours(run, item.id, "dag2d", GENE, None, slice(0, PUBLISHED_GENES))
            yield highlights_of("DAG2D", query, genes.items, "similarity", "tied")


def _about_twins(corpus: Corpus) -> str:
    twinned = corpus.twins.has_twin.sum()
    return f"{twinned:,} codes mean the same as one in another system, and are trained with it. " if twinned else ""


def _conditions(corpus: Corpus) -> tuple[list[int], csr_array]:
    """The diseases, symptoms and side effects that the codes map to, and (conditions, codes) ones."""
    # Records can use a node's id as a code, and no two items may have one id.
    graph, codes, codes_of = corpus.inputs.run.graph, set(corpus.codes), defaultdict(list)
    for code in corpus.codes:
        for id in corpus.inputs.codes.whole.nodes_of(code):
            if id in graph.position and graph.types[graph.position[id]] in CONDITION_TYPES and id not in codes:
                codes_of[graph.position[id]].append(code)
    nodes = sorted(codes_of)
    return nodes, incidence([codes_of[node] for node in nodes], corpus.codes)


def _recorded_items(corpus: Corpus, conditions: list[int], evidence: Evidence) -> list[Item]:
    run = corpus.inputs.run
    labels = [(code, run.codebook.descriptions.get(code, code), CODE) for code in corpus.codes]
    labels += map(run.graph.label, conditions)
    side_effects = {run.graph.ids[each.node] for each in run.psevs.entry_points if each.side_effect_only}
    counts = zip(labels, evidence.patients.tolist(), evidence.stays.tolist(), strict=True)
    return [
        Item(*label, row, people, stays, label[0] in side_effects) for row, (label, people, stays) in enumerate(counts)
    ]


def _by_stays(members: csr_array, stays: Ints) -> Lists:
    row, code = members.nonzero()
    return Lists(members.indptr, code[np.lexsort((code, -stays[code], row))])


MODEL = Model(build_embeddings, embedding_highlights)
