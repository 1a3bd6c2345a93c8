"""Diseases and genes, clustered by rank."""

import math
from collections.abc import Iterator

from psev.app.figures import plot
from psev.app.figures.plot import FAINT, RED, Json, Plot, label
from psev.app.queries.evaluation import Heatmap

_TOP_SHARE = 0.1
_SHADES = [[0, "#08306b"], [0.55, "#3f8fc5"], [1, "#e3eef8"]]


def heatmap(result: Heatmap) -> list[Plot]:
    # Only top ranks, so that a report with this figure holds nobody's whole vector.
    last = max(1, round(result.ranked_genes * _TOP_SHARE))
    ticks = [10**power for power in range(len(str(last)))]
    scale = {"title": {"text": "rank"}, "tickvals": list(map(math.log10, ticks)), "ticktext": list(map(str, ticks))}
    cells = {
        "type": "heatmap",
        "z": [[round(math.log10(rank), 3) if rank <= last else None for rank in row] for row in result.values],
        "text": [[rank if rank <= last else None for rank in row] for row in result.values],
        "x": _distinct([gene.name for gene in result.genes]),
        "y": _distinct([disease.name for disease in result.diseases]),
        "hovertemplate": "%{y}<br>%{x}: rank %{text}<extra></extra>",
        "hoverongaps": False,
        "ygap": 1,  # Without a gap Plotly would use a style attribute, which the pages' policy forbids.
        "colorscale": _SHADES,
        "colorbar": scale | {"thickness": 10, "lenmode": "pixels", "len": 180, "y": 1, "yanchor": "top"},
    }
    frame = {"type": "category", "showgrid": False, "showline": True, "mirror": True, "linecolor": FAINT}
    genes = f"{len(result.genes):,} of {result.ranked_genes:,} genes"
    x = frame | plot.titled(genes, tickfont={"size": 9}, tickangle=-90, side="top")
    y = frame | {"autorange": "reversed", "dtick": 1, "tickfont": {"size": 10}}
    axes = plot.layout(160 + 13 * len(result.diseases), x=x, y=y, shapes=list(_boxes(result)))
    caption = (
        f"Darker is a better rank, among {result.ranked_genes:,} genes; ranks past {last:,} are blank. Diseases that "
        f"rank genes alike lie together, and a box joins each cluster to its genes. {result.caveat}"
    )
    return [Plot("heatmap", "Diseases and genes, clustered by rank", caption, [cells], axes, 860)]


def _distinct(names: list[str]) -> list[str]:
    """Plotly merges equal categories, so a repeated one gets spaces of no width."""
    labels = [label(name, 36, 1) for name in names]
    return [text + "\u200b" * labels[:place].count(text) for place, text in enumerate(labels)]


def _boxes(result: Heatmap) -> Iterator[Json]:
    for diseases in result.disease_clusters:
        genes = result.gene_clusters[diseases.gene_cluster]
        corners = {"x0": genes.start, "x1": genes.stop, "y0": diseases.start, "y1": diseases.stop}
        yield {"type": "rect", "line": {"color": RED, "width": 1}} | {key: at - 0.5 for key, at in corners.items()}
