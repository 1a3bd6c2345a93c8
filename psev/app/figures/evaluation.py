"""Each experiment beside its controls, and the clustered heatmap."""

import math
from collections.abc import Iterator

from psev.app.evaluation.figures import Experiment, Figure
from psev.app.figures import plot
from psev.app.figures.plot import BLUE, FAINT, MUTED, RED, Json, Plot, hover, label
from psev.app.queries.evaluation import Evaluation, Heatmap

_TOP_SHARE = 0.1
_SHADES = [[0, "#08306b"], [0.55, "#3f8fc5"], [1, "#e3eef8"]]


def evaluation(result: Evaluation) -> list[Plot]:
    return [
        _measured(experiment, measure)
        for experiment in result.items
        for measure in dict.fromkeys(figure.measure for figure in experiment.figures)
    ]


def _measured(experiment: Experiment, measure: str) -> Plot:
    """A row for each figure, under a heading for each condition."""
    figures = [figure for figure in experiment.figures if figure.measure == measure]
    names: list[str] = []
    rows: dict[int, Figure] = {}
    notes = []
    for condition in dict.fromkeys(figure.condition for figure in figures):
        heading = plot.note(label(condition, 50, 1), 0, len(names), xref="paper", xanchor="left", bgcolor="white")
        notes.append(heading | {"font": {"size": 12, "weight": 700}})
        names.append("")
        for figure in (figure for figure in figures if figure.condition == condition):
            rows[len(names)] = figure
            names.append(figure.method)
    data = [_dots({row: each for row, each in rows.items() if each.is_control == kind}, kind) for kind in (False, True)]
    values, caption = [figure.value for figure in figures], "Filled is the method, and hollow a control."
    caption += " Lines are 95% intervals." * any(figure.low is not None for figure in figures)
    x, shapes = plot.titled(measure, rangemode="tozero"), []
    if measure.startswith("fold"):
        chance = {"color": MUTED, "dash": "dot", "width": 1}
        shapes = [{"type": "line", "x0": 1, "x1": 1, "yref": "paper", "y0": 0, "y1": 1, "line": chance}]
        caption += " The dotted line is chance."
        if min(values) > 0 and max(values) > 8:
            x |= {"type": "log", "tickvals": [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]}
    axes = plot.layout(70 + 19 * len(names), x=x, y=plot.named_rows(names), annotations=notes, shapes=shapes)
    axes |= {"showlegend": False, "margin": axes["margin"] | {"t": 8}}
    return Plot(f"{experiment.id}: {measure}", f"{experiment.title}: {measure}", caption, data, axes)


def _dots(rows: dict[int, Figure], is_control: bool) -> Json:
    figures, colour = rows.values(), MUTED if is_control else BLUE
    errors = {
        "array": [0 if each.high is None else each.high - each.value for each in figures],
        "arrayminus": [0 if each.low is None else each.value - each.low for each in figures],
    }
    return plot.points(
        *("control" if is_control else "method", [each.value for each in figures], list(rows)),
        [hover(each.method, each.condition, f"{each.value:.3g}") for each in figures],
        {"color": "white" if is_control else colour, "size": 9, "line": {"color": colour, "width": 1.5}},
        error_x=errors | {"color": FAINT if is_control else colour, "width": 0, "thickness": 1.5},
    )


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
