"""How much of the records reaches the graph."""

from psev.app.figures.plot import BAR, Json, Plot, layout, named_rows, titled
from psev.app.queries.coverage import Coverage

_COLOURS = {"rows": BAR, "codes": "#a5cae2", "patients": "#dde3e9"}


def coverage(result: Coverage) -> list[Plot]:
    reaches = [result.overall] * (len(result.systems) != 1) + result.systems
    data = []
    for of, colour in _COLOURS.items():
        shares = [getattr(reach, of) for reach in reaches]
        trace: Json = {"type": "bar", "orientation": "h", "name": of, "marker": {"color": colour}, "hoverinfo": "skip"}
        trace |= {"y": list(range(len(shares))), "x": [share.share or 0 for share in shares], "cliponaxis": False}
        # Left to itself, Plotly drops the words of a bar that has no length.
        places = ["auto" if share.share else "outside" for share in shares]
        data.append(trace | {"text": [f"{of}: {share.text}" for share in shares], "textposition": places})
    x = titled("share that reaches the graph", range=[0, 1.04], tickformat=".0%", dtick=0.25)
    axes = layout(90 + 86 * len(reaches), x=x, y=named_rows([reach.system or "All systems" for reach in reaches]))
    caption = "Rows are diagnoses, drugs and abnormal results. A patient counts if any of their rows reaches a node."
    if any(getattr(reach, of).share is None for reach in reaches for of in _COLOURS):
        caption += " A share that would give away a small count has words and no bar."
    return [Plot("coverage", "How much of the records reaches the graph", caption, data, axes | {"showlegend": False})]
