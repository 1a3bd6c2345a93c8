"""Measured quality."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from psev.app.evaluation.figures import Experiment, Figure, Skipped
from psev.app.evaluation.heatmap import LINKED_DISEASES, Picture
from psev.app.evaluation.stored import Group, read_groups, read_heatmap
from psev.app.queries.parameters import About
from psev.app.queries.results import Page, Result, check_choice, flat
from psev.app.storage.run import Run
from psev.core.errors import NotFoundError
from psev.core.identifiers import did_you_mean

Edges = Literal["intact", "deleted"]
_MOST_COLUMNS = 5
_CAVEATS = {
    "intact": "The links were in the graph that was walked, so enrichment shows recall and predicts nothing.",
    "deleted": "The disease-gene and disease-disease edges were deleted. `psev evaluate` gives the controls.",
}


@dataclass
class Evaluation(Page):
    items: list[Experiment]
    skipped: list[Skipped]
    """The experiments that the data do not allow, each with its reason."""

    def rows(self) -> list[dict[str, Any]]:
        return [{"experiment": each.id} | flat(figure) for each in self.items for figure in each.figures]

    def remarks(self) -> list[str]:
        return [f"Skipped {each.id}: {each.reason}" for each in self.skipped]

    def sections(self) -> Iterator[Result]:
        for each in self.items:
            yield _Section(self.run, None, [f"\n{each.title} ({each.id})", each.description, *each.notes], each.figures)
        yield _Section(self.run, None, ["", *self.remarks(), *filter(None, [self.notice])], [])


@dataclass
class _Section(Result):
    text: list[str]
    figures: list[Figure]

    def remarks(self) -> list[str]:
        return self.text

    def tables(self) -> list[list[dict[str, Any]]]:
        """A few methods stand side by side, with the first one's p and n. More get a row each."""
        methods = dict.fromkeys((figure.method for figure in self.figures), "")
        rows: dict[tuple[str, ...], dict[str, Any]] = defaultdict(dict)
        for figure in self.figures:
            key = {"condition": figure.condition, "measure": figure.measure}
            if len(methods) > _MOST_COLUMNS:
                key["method"] = figure.method + " (control)" * figure.is_control
            cells = {"value": ""} if "method" in key else methods
            row = rows[tuple(key.values())]
            row |= key | cells | {"p": figure.p, "n": figure.n} | row
            row["value" if "method" in key else figure.method] = _with_interval(figure)
        return [list(rows.values())]


def _with_interval(figure: Figure) -> str:
    digits = 3 if abs(figure.value) < 1 else 2 if abs(figure.value) < 10 else 1
    has_interval = figure.low is not None and figure.high is not None
    return f"{figure.value:.{digits}f}" + (
        f" ({figure.low:.{digits}f}, {figure.high:.{digits}f})" if has_interval else ""
    )


@dataclass
class Heatmap(Picture, Result):
    edges: Edges
    caveat: str
    """What to say beside the picture."""

    def rows(self) -> list[dict[str, Any]]:
        genes = [gene.id for gene in self.genes]
        return [
            {"id": disease.id, "name": disease.name} | dict(zip(genes, ranks, strict=True))
            for disease, ranks in zip(self.diseases, self.values, strict=True)
        ]

    def remarks(self) -> list[str]:
        return [self.caveat]

    def tables(self) -> list[list[dict[str, Any]]]:
        rows = []
        for cluster in self.disease_clusters:
            fold = {each.diseases: each.fold for each in cluster.enrichment}
            folds = {f"fold, {diseases}+ diseases": fold.get(diseases) for diseases in LINKED_DISEASES}
            names = "; ".join(disease.name for disease in self.diseases[cluster.start : cluster.stop])
            rows.append({"genes": self.gene_clusters[cluster.gene_cluster].genes, **folds, "diseases": names})
        return [rows]


def evaluation(
    run: Run, *, only: Annotated[Sequence[str], About("A group of experiments to keep. Repeatable.")] = ()
) -> Evaluation:
    """The figures that `psev evaluate` stored with the run, or `only` those of some groups.

    >>> workspace.evaluation(only=["disease-genes"]).to_pandas()
    """
    groups = read_groups(run)
    if not groups:
        raise NotFoundError("This run has not been evaluated.", "Run `psev evaluate`; each new run needs it again.")
    chosen = [groups[name] for name in _stored_groups(groups, only)]
    items = [each for group in chosen for each in group.experiments]
    return Evaluation(run.id, run.notice, len(items), items, [each for group in chosen for each in group.skipped])


def _stored_groups(groups: dict[str, Group], only: Sequence[str] | None) -> list[str]:
    with suppress(NotFoundError):
        return named_groups(groups, only)
    from psev.app.evaluation.registry import GROUPS  # It is slow to import, and only the message needs it.

    named = named_groups({name: Group() for name in GROUPS} | groups, only)
    missing = ",".join(name for name in named if name not in groups)
    raise NotFoundError(f"'{missing}' has not been run yet.", f"Run `psev evaluate --only {missing}`.")


def named_groups(groups: dict[str, Group], only: Sequence[str] | None) -> list[str]:
    """The groups with these names, or with experiments of these ids. No name means all."""
    group_of = {id: name for name, group in groups.items() for id in group.ids()} | {name: name for name in groups}
    joined = only if isinstance(only, str) else ",".join(only or ())
    names = [name.strip() for name in joined.split(",")] if joined else list(groups)
    for name in names:
        if name not in group_of:
            remedy = f"{did_you_mean(name, group_of)}Choose from: {', '.join(groups)}."
            raise NotFoundError(f"There is no experiment '{name}' here.", remedy)
    return [name for name in groups if name in map(group_of.get, names)]


def heatmap(
    run: Run, *, edges: Annotated[Edges, About("`deleted`, as in the paper, needs `psev evaluate`.")] = "intact"
) -> Heatmap:
    """Diseases and genes, clustered by the genes' ranks. That with the edges `deleted` needs `psev evaluate`."""
    check_choice("edges", edges, get_args(Edges))
    picture = read_heatmap(run) if edges == "intact" else read_groups(run).get("clusters", Group()).picture
    if picture is None:
        read_heatmap(run)  # Says so if the data allow no heatmap at all.
        raise NotFoundError("This run has no heatmap with the edges deleted.", "Run `psev evaluate --only clusters`.")
    return Heatmap(run=run.id, notice=run.notice, edges=edges, caveat=_CAVEATS[edges], **vars(picture))
