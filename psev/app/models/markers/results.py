"""What a marker study gives. None of it is about fewer than `min_patients` people."""

from dataclasses import dataclass
from typing import Any, Literal

from psev.app.models.markers import cells
from psev.app.models.markers.graphml import graphml
from psev.app.queries.results import Documented, NodeLabel, Page, Result, flat

NetworkName = Literal["everybody", "controls", "cases"]
RangeSource = Literal["record", "table", "typical", "controls"]
_NO_STUDY = (
    "No study is stored. To store one, add a [[markers.studies]] table to psev.toml with, say, name = 'diabetes', "
    "cases = 'E11*' and controls = {not = 'E11*'}, and run `psev recompute`."
)


@dataclass
class Group(Documented):
    definition: str
    patients: int
    """Those with results of at least two of the measurements."""


@dataclass
class Place(Documented):
    """Of a measurement in one network."""

    in_degree: int
    out_degree: int
    rank: float
    """1 has the most edges. Ties share their mean."""
    interval: tuple[float, float]
    """The central 90% of its ranks in the resamples."""


@dataclass
class ReferenceRange(Documented):
    sources: list[RangeSource]
    """Where people's ranges came from, the commonest first."""
    low: float | None
    high: float | None
    """The commonest range. Null where it has no such end, or where it would tell of a few people."""
    classes: list[Literal["low", "normal", "high"]]
    """Those that are large enough to be balanced, among everybody."""


@dataclass
class LinkedNode(NodeLabel):
    outcome: str
    """`high` or `low` if only such results lead to it."""
    has_psev: bool


@dataclass
class HubGene(NodeLabel):
    shared_with: list[str]
    """The measurement's neighbours, in the network of everybody, that have the gene too."""
    sources: list[str]


@dataclass
class Marker(Documented):
    id: str
    """The measurement's code."""
    name: str
    unit: str
    rank: int
    """By `pr`, the highest first. Ties break by `p`, and then by id."""
    pr: float
    """The sum of the differences between its three ranks: high if its place depends on the group."""
    pr_interval: tuple[float, float]
    pr_by_chance: float
    """The mean with shuffled case labels."""
    p: float
    p_adjusted: float
    """For the number of measurements."""
    significant: bool
    """Whether `p_adjusted` is below 0.05."""
    sr: float
    """The sum of its three ranks: low if it is a hub in all three networks."""
    sr_interval: tuple[float, float]
    everybody: Place
    controls: Place
    cases: Place
    x: float
    y: float
    """From -1 to 1: one layout for the three networks."""
    cases_measured: str
    controls_measured: str
    """A count, `all`, or words where a count would tell of a few people."""
    range: ReferenceRange
    nodes: list[LinkedNode]
    """What it stands for in the knowledge graph."""
    genes: int
    hub_genes: list[HubGene]


@dataclass
class MarkerEdge(Documented):
    source: str
    target: str
    """The measurement that the source helps to predict."""
    weight: float
    frequency: float
    """The share of the resamples that have this edge."""


@dataclass
class DegreeFit(Documented):
    """The number of measurements falls as degree to the power of minus `exponent`."""

    exponent: float
    correlation: float
    r_squared: float


@dataclass
class SharedGenes(Documented):
    steps: int
    pairs: int
    """Of measurements that are so many steps apart, and both have genes."""
    mean: float | None
    """Of their shared-gene scores, by Jaccard's index."""
    quantiles: list[float]
    """The least, the three quartiles and the greatest."""
    p: float | None
    """That pairs one step apart score higher than these, by the rank-sum test."""
    p_shuffled: float | None
    """The same with gene sets dealt out at random, which allows for pairs that share a measurement."""


@dataclass
class Network(Documented):
    name: NetworkName
    measurements: int
    """Those with an edge."""
    edges: list[MarkerEdge]
    in_degrees: DegreeFit | None
    out_degrees: DegreeFit | None
    """Null if there are too few different degrees."""
    shared_genes: list[SharedGenes]


@dataclass
class UnusedMeasurement(Documented):
    id: str
    name: str
    unit: str
    reason: Literal["excluded", "not numbers", "too few", "other unit", "constant", "duplicate", "computed", "limit"]
    detail: str


@dataclass
class MarkerStudy(Result):
    name: str | None
    """Null for a study that is not stored."""
    cases: Group
    controls: Group
    resamples: int
    shuffles: int
    seed: int
    items: list[Marker]
    networks: list[Network]
    gene_sources: list[str]
    left_out: list[UnusedMeasurement]
    notes: list[str]

    def rows(self) -> list[dict[str, Any]]:
        return list(map(cells.of_marker, self.items))

    def tables(self) -> list[list[dict[str, Any]]]:
        from_networks = list(map(cells.of_network, self.networks))
        return [cells.of_unused(self.left_out), from_networks, [cells.in_brief(item) for item in self.items]]

    def remarks(self) -> list[str]:
        groups = (("Cases", self.cases), ("Controls", self.controls))
        return [*(f"{name} ({group.patients:,}): {group.definition}" for name, group in groups), *self.notes]

    def to_graphml(self) -> bytes:
        """The three networks as one directed graph, whose edges name their `network`."""
        edges = [{"network": network.name} | flat(edge) for network in self.networks for edge in network.edges]
        return graphml({"name": self.name, "run": self.run, "notice": self.notice}, self.rows(), edges)


@dataclass
class StudySummary(Documented):
    name: str
    cases: int | None = None
    controls: int | None = None
    measurements: int | None = None
    significant: list[str] | None = None
    """The names of the measurements whose PR is above chance."""
    problem: str | None = None
    """Why the data did not allow the study. The other fields are then null."""


@dataclass
class Studies(Page):
    items: list[StudySummary]

    def remarks(self) -> list[str]:
        return [] if self.total else [_NO_STUDY]
