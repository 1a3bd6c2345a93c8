"""Each experiment beside its controls."""

from psev.app.evaluation.figures import Experiment, Figure
from psev.app.figures import plot
from psev.app.figures.plot import BLUE, FAINT, MUTED, Json, Plot, hover, label
from psev.app.queries.evaluation import Evaluation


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
