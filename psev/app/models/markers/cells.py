"""The parts of a marker study as rows of plain cells, for tables and GraphML."""

from typing import TYPE_CHECKING, Any

from psev.app.queries.results import flat

if TYPE_CHECKING:
    from psev.app.models.markers.results import Marker, Network, UnusedMeasurement

Row = dict[str, Any]
_NETWORKS = ("everybody", "controls", "cases")
_SHOWN = 12  # on a terminal, of the measurements that are left out for one reason


def of_marker(marker: "Marker") -> Row:
    row: Row = {}
    for name, value in vars(marker).items():
        if name in _NETWORKS:
            row |= _with_ends({f"{name}_{key}": each for key, each in vars(value).items()})
        elif name == "range":
            row |= {f"range_{key}": each for key, each in flat(value).items()}
        else:
            row |= _with_ends({name: "; ".join(each.name for each in value) if isinstance(value, list) else value})
    return row


def in_brief(marker: "Marker") -> Row:
    low, high = marker.pr_interval
    return (
        {name: getattr(marker, name) for name in ("rank", "id", "name")}
        | {"PR": f"{marker.pr:g} ({low:.0f} to {high:.0f})", "by_chance": f"{marker.pr_by_chance:.0f}"}
        | {name: getattr(marker, name) for name in ("p", "p_adjusted", "significant")}
        | {"SR": f"{marker.sr:g}"}
        | {f"rank_in_{name}": f"{getattr(marker, name).rank:g}" for name in _NETWORKS}
        | {"range_from": marker.range.sources[0], "hub_genes": " ".join(gene.name for gene in marker.hub_genes[:3])}
    )


def of_network(network: "Network") -> Row:
    fits = {"in": network.in_degrees, "out": network.out_degrees}
    row: Row = {"network": network.name, "measurements_with_an_edge": network.measurements, "edges": len(network.edges)}
    row |= {f"{end}_R²": fit and fit.r_squared for end, fit in fits.items()}
    row |= {f"genes_shared_at_{each.steps}": each.mean for each in network.shared_genes}
    return row | {f"p_1_vs_{each.steps}": each.p for each in network.shared_genes[1:]}


def of_unused(left_out: list["UnusedMeasurement"]) -> list[Row]:
    rows = []
    for reason in dict.fromkeys(each.reason for each in left_out):
        same = [each for each in left_out if each.reason == reason]
        rows += [
            {"left_out": each.id, "name": each.name, "unit": each.unit, "why": each.detail} for each in same[:_SHOWN]
        ]
        if more := len(same[_SHOWN:]):
            why = f"Also {reason}; see --format json."
            rows.append({"left_out": f"{more:,} more", "name": "", "unit": "", "why": why})
    return rows


def _with_ends(row: Row) -> Row:
    """An interval becomes two columns."""
    cells: Row = {}
    for name, value in row.items():
        cells |= {f"{name}_low": value[0], f"{name}_high": value[1]} if isinstance(value, tuple) else {name: value}
    return cells
