"""The three lab-marker networks, and each measurement's rank in them."""

from psev.app.figures import plot
from psev.app.figures.plot import BLUE, FAINT, GRID, HIDDEN_AXIS, MUTED, RED, Plot, hover, label
from psev.app.models.markers.results import Marker, MarkerStudy, Network, Place

_NAMED = 9
_RANKED = 15
_MARKS = {"everybody": (MUTED, "circle-open"), "controls": (BLUE, "square"), "cases": (RED, "diamond")}


def study(result: MarkerStudy) -> list[Plot]:
    return [_ranks(result), *(_network(result.items, network) for network in result.networks)]


def _ranks(result: MarkerStudy) -> Plot:
    markers, data = result.items[:_RANKED], []
    for row, marker in enumerate(markers):
        ranks = [_place(marker, network).rank for network in result.networks]
        data.append(plot.line([min(ranks), max(ranks)], [row, row], GRID, 4))
    for network in result.networks:
        ranks, (colour, symbol) = [_place(marker, network).rank for marker in markers], _MARKS[network.name]
        hovers = [hover(each.name, f"{network.name}: rank {rank:g}") for each, rank in zip(markers, ranks, strict=True)]
        style = {"color": colour, "symbol": symbol, "size": 10}
        data.append(plot.points(network.name, ranks, list(range(len(markers))), hovers, style))
    names = ["★ " * marker.significant + marker.name for marker in markers]
    x = plot.titled("rank: 1 has most edges", zeroline=False)
    axes = plot.layout(110 + 24 * len(markers), x=x, y=plot.named_rows(names))
    caption = "A long line is a measurement whose place depends on the group. A star marks a move beyond chance."
    return Plot("ranks", "The measurements that move most", caption, data, axes)


def _network(markers: list[Marker], network: Network) -> Plot:
    by_id, data = {marker.id: marker for marker in markers}, []
    for is_steady in (False, True):
        ends = [(by_id[e.source], by_id[e.target]) for e in network.edges if (e.frequency >= 0.5) == is_steady]
        x, y = ([at for a, b in ends for at in (getattr(a, axis), getattr(b, axis), None)] for axis in "xy")
        data.append(plot.line(x, y, FAINT, 0.8, "solid" if is_steady else "dot"))
    places = [_place(marker, network) for marker in markers]
    style = {
        "size": [6 + 3 * (place.in_degree + place.out_degree) ** 0.5 for place in places],
        "symbol": ["star" if marker.significant else "circle" for marker in markers],
        "color": [RED if marker.significant else BLUE for marker in markers],
        "line": {"color": "white", "width": 1},
        "opacity": 1,
    }
    hovers = [
        hover(marker.name, f"rank {place.rank:g}", f"{place.in_degree} edges in, {place.out_degree} out")
        for marker, place in zip(markers, places, strict=True)
    ]
    data.append(plot.points("", [each.x for each in markers], [each.y for each in markers], hovers, style))
    hubs = sorted(markers, key=lambda marker: (not marker.significant, _place(marker, network).rank))
    xs, ys = [hub.x for hub in hubs], [hub.y for hub in hubs]
    wide, high = max(xs) - min(xs) or 1, max(ys) - min(ys) or 1
    notes = [
        plot.note(label(hub.name, 18, 1), hub.x, hub.y, size=11, yshift=15, bgcolor=plot.VEIL)
        for hub in map(hubs.__getitem__, plot.apart(list(zip(xs, ys, strict=True)), wide / 2.4, high / 10, _NAMED))
    ]
    x_axis = HIDDEN_AXIS | {"range": [min(xs) - wide / 5, max(xs) + wide / 5]}
    y_axis = HIDDEN_AXIS | {"range": [min(ys) - high / 15, max(ys) + high / 8]}
    axes = plot.layout(380, x=x_axis, y=y_axis, annotations=notes, showlegend=False, margin=dict.fromkeys("lrtb", 4))
    caption = (
        "An edge means that one measurement helps to predict the other; dotted, that under half of the resamples "
        "have it. Larger points have more edges, and stars move between the networks more than by chance."
    )
    return Plot(network.name, f"{network.name.capitalize()}: {len(network.edges):,} edges", caption, data, axes)


def _place(marker: Marker, network: Network) -> Place:
    place: Place = getattr(marker, network.name)
    return place
