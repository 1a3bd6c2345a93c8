"""What a run holds, and how it was made, in words that may be handed around."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from psev.app.models.embeddings.stored import embeddings_of
from psev.app.queries.results import Documented, Result
from psev.app.storage.run import Run
from psev.core.errors import NotFoundError
from psev.core.privacy import shown_count


@dataclass
class TypeCount(Documented):
    type: str
    nodes: int
    entry_points: int


@dataclass
class Overview(Result):
    created: str
    min_patients: int
    patients: int | None
    """Those with a diagnosis, drug or abnormal result, rounded up to a multiple of 5."""
    not_built: dict[str, str]
    """Why, for each model that the run lacks, and for `dag2d` if it lacks that space."""
    items: list[TypeCount]
    methods: str
    """A paragraph for a paper, made from the manifest. It names no file."""

    def remarks(self) -> list[str]:
        return [self.methods]


def overview(run: Run) -> Overview:
    """The run's size, the models that it lacks, and a methods paragraph."""
    graph, created = run.graph, run.manifest["created"]
    entries = Counter(graph.types[each.node] for each in run.psevs.entry_points)
    types = [TypeCount(type, span.stop - span.start, entries[type]) for type, span in graph.spans.items()]
    patients, methods = run.coverage.reach[0].patients.total, " ".join(_methods(run))
    return Overview(run.id, run.notice, created, run.min_patients, patients, _not_built(run), types, methods)


def _not_built(run: Run) -> dict[str, str]:
    reasons = {name: f"This run has no {name} model. {why}" for name, why in run.manifest["not_built"].items()}
    try:
        embeddings_of(run, "dag2d")
    except NotFoundError as error:
        reasons["dag2d"] = str(error)
    return reasons


def _methods(run: Run) -> Iterator[str]:
    manifest, graph, least, reach = run.manifest, run.graph, run.min_patients, run.coverage.reach[0]
    settings, walk, packages = manifest["settings"], manifest["psev"], manifest["packages"]
    patients = shown_count(reach.patients.total or 1, least)
    formats = ", ".join(sorted({extract["format"] for extract in settings["ehr"]}))
    graph_name = "a knowledge graph" if settings["graph"]["nodes"] else "Hetionet v1.0"
    yield (
        f"Health records of {'about ' * bool(reach.patients.total and least > 1)}{patients} patients with a "
        f"diagnosis, drug or abnormal result (format: {formats}) were mapped to {graph_name}, "
        f"with {len(graph.ids):,} nodes and "
        f"{len(graph.adjacency.neighbours) // 2:,} linked pairs."
    )
    yield f"Of such rows, {reach.rows.text} reached a node."
    if any("GWAS Catalog" in relation.sources and relation.type.startswith("GWAS") for relation in graph.relations):
        yield f"The graph includes disease-gene edges from the GWAS Catalog, at p ≤ {settings['gwas']['p']:g}."
    yield (
        f"Each of the {walk['entry_points']:,} nodes that at least {least} patients reach (entry points) was given a "
        f"PSEV (Nelson et al. 2019): a random walk on the undirected graph that restarts, with probability "
        f"{walk['restart']:g}, at the entry points of those patients, solved to a tolerance of {walk['tolerance']:g}. "
        "Values were z-scored per node across all PSEVs, and ranked within each node type."
    )
    if least > 1:
        yield f"Entry points that fewer than {least} of a cohort share were left out of its stored PSEV."
    if embeddings := manifest.get("embeddings"):
        spaces = "D2D" if "no_dag2d" in embeddings else "D2D and DAG2D"
        yield (
            f"{spaces} embeddings (Gligorijevic et al. 2016) of {embeddings['codes']:,} diagnosis codes had "
            f"{embeddings['settings']['dimensions']} dimensions and a window of {embeddings['settings']['window']}."
        )
    if manifest.get("markers", {}).get("studies"):
        yield "Lab-marker networks (Nguyen et al.) came from class-balanced linear support vector regressions."
    if "candidates" in manifest:
        yield "Candidate genes came from a separate ranker, trained on the graph's known disease-gene links."
    versions = ", ".join(f"{name} {version}" for name, version in packages.items())
    yield f"Run {run.id} was built on {manifest['created'][:10]} with {versions}."
