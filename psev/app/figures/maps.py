"""A space of embeddings in two dimensions."""

from collections import Counter

from psev.app.figures import plot
from psev.app.figures.plot import COLOURS, HIDDEN_AXIS, INK, SYMBOLS, Json, Plot, hover, label
from psev.app.figures.words import type_in_words
from psev.app.queries.maps import Map, Point
from psev.core.identifiers import DISEASE, GENE

_MOST_POINTS = 8_000
_NAMED = 22
_GENE_MARK = {"color": INK, "symbol": "cross-thin-open", "size": 6, "line": {"width": 1}}


def embedding_map(result: Map) -> list[Plot]:
    # Genes with the same codes have the same place.
    sharing = Counter((point.x, point.y, point.type) for point in result.items)
    places = list({(point.x, point.y, point.type): point for point in reversed(result.items)}.values())
    places.sort(key=lambda point: (point.type != GENE, -(point.patients or 0)))
    shown = places[:_MOST_POINTS]
    if not shown:
        return []
    is_mixed = len({point.type for point in shown}) > 1
    groups: dict[str, list[Point]] = {}
    for point in shown:
        groups.setdefault(GENE if is_mixed and point.type == GENE else point.group, []).append(point)
    most = max(point.patients or 1 for point in shown)

    def trace(number: int, group: str) -> Json:
        members = groups[group]
        marker: Json = {
            "color": COLOURS[number % len(COLOURS)],
            "symbol": SYMBOLS[number // len(COLOURS) % len(SYMBOLS)],
        }
        marker |= {"size": [round(5 + 13 * ((point.patients or 0) / most) ** 0.5, 1) for point in members]}
        marker |= _GENE_MARK if group == GENE else {"line": {"width": 0}}
        hovers = [_hover(point, result.space, sharing[point.x, point.y, point.type] - 1) for point in members]
        at = [point.x for point in members], [point.y for point in members]
        name = type_in_words(group).capitalize()
        return plot.points(name, *at, hovers, marker, customdata=[point.id for point in members])

    data = [trace(number, group) for number, group in enumerate(sorted(groups, key=lambda each: (each == GENE, each)))]
    commonest = sorted(shown, key=lambda point: (point.type != DISEASE, -(point.patients or 0)))[:300]
    notes = [
        plot.note(label(point.name, 24, 1), point.x, point.y, size=11, yshift=12, bgcolor=plot.VEIL)
        for point in map(commonest.__getitem__, plot.apart([(p.x, p.y) for p in commonest], 0.45, 0.1, _NAMED))
    ]
    axis = HIDDEN_AXIS | {"range": [-1.06, 1.06]}
    caption = (
        "Near is alike; the axes and far distances mean nothing. Larger points have more patients, and diagnoses "
        "are marked by their ICD chapter. Drag to zoom, and double-click a name in the key to see it alone."
    )
    caption += f" The {len(shown):,} commonest of {len(places):,} places are drawn." * (len(shown) < len(places))
    axes = plot.layout(700, x=axis, y=axis, annotations=notes, showlegend=True)
    axes["legend"] |= {"itemsizing": "constant"}
    return [Plot("map", f"Map of the {result.space.upper()} space", caption, data, axes, 760)]


def _hover(point: Point, space: str, others: int) -> str:
    about = [f"{'trained on about ' * (space != 'psev')}{point.patients:,} patients"] if point.patients else []
    return hover(point.name, point.id, *about, *[f"and {others:,} more in this place"] * bool(others))
