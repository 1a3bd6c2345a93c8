"""The columns of the tables of the explorer and reports, with what each number means.

A heading is the field's name, so that a reader finds the same word in a CSV file, a terminal and a REST reply. A
terminal and a notebook show every field of any result, so a new query needs nothing here until a page shows it.
"""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["node", "code", "type", "links", "text", "yes", "count", "number", "p", "bar", "gain", "percent"]


@dataclass
class Column:
    key: str
    """A field of a reply's item; dots lead into its parts."""
    kind: Kind = "text"
    meaning: str = ""
    heading: str = ""

    def __post_init__(self) -> None:
        words = self.key.partition(".")[0].replace("_", " ")
        is_symbol = len(words.split()[0]) == 1
        self.heading = self.heading or (words if is_symbol else words.capitalize())


_RANK = Column("rank", "count")
_NAME = Column("name", "node")
_TYPE = Column("type", "type")
_CODE = (Column("code", "code"), Column("description"))
_PATIENTS = Column("patients", "count", "How many people's records lead to it.")
_TRAINED_ON = Column(
    "patients", "count", "Only those whose stays trained its vector, rounded: stays with two common diagnoses or more."
)
_ENTRY_POINTS = Column("entry_points", "count", "The nodes that enough patients' records lead to.")
_LINKS = Column("links", "links", "How the knowledge graph already joins the two, if it does.")
_Z = Column("z", "bar", "How far it stands out for these patients beside all cohorts, in standard deviations.")
_Q = Column("q", "p", "The share of false alarms to expect among nodes that are at least this sure.")
_SIMILARITY = Column("similarity", "bar", "1 is alike in every way, 0 unrelated, and below 0 opposed.")
_CHAPTER = Column("group", meaning="The ICD chapter of its commonest code, or else its type.")
_MAPPED = "The share of {} that reach a node. A small count is given in words."

TABLES: dict[str, list[Column]] = {
    "top": [_RANK, _NAME, _Z, _LINKS],
    "ranking": [
        *(_RANK, _NAME, _Z),
        Column("value", "number", "The share of its time that the walk spends here. Hubs get much of it."),
        Column(
            "rank_without_patients", "count", "By the graph alone. If the two ranks are close, records added little."
        ),
        _LINKS,
    ],
    "similar": [_RANK, _NAME, _SIMILARITY, _PATIENTS, _LINKS],
    "embedded": [
        *(_RANK, _NAME, _SIMILARITY),
        Column("stays", "count", "The stays that have both, rounded. A dash is few or none."),
        Column("relative_risk", "number", "Those stays over the number that chance would give."),
        _LINKS,
    ],
    "near_a_gene": [_RANK, _NAME, _SIMILARITY, _TRAINED_ON, _LINKS],
    "embedded_genes": [
        *(_RANK, _NAME, _SIMILARITY),
        Column("tied", "count", "How many other genes have this very place. They are listed by id, not merit."),
        _LINKS,
    ],
    "candidates": [
        *(_RANK, _NAME),
        Column("score", "bar", "The sum of the next two. It orders the genes, and is no probability."),
        Column("popularity", "number", "What the gene would score for a typical disease."),
        Column("specific", "number", "What this condition adds to that, or takes away."),
        Column("related", meaning="Diseases and traits that already have the gene, and count most here."),
    ],
    "map": [_NAME, _TYPE, _CHAPTER, _PATIENTS],
    "embedded_map": [_NAME, _TYPE, _CHAPTER, _TRAINED_ON],
    "entry_points": [_NAME, _TYPE, _PATIENTS],
    "nodes": [
        *(_NAME, _TYPE, Column("id")),
        Column("patients", "count", "How many people's records lead to it. A dash is few or none."),
        Column("degree", "count", "How many nodes the graph links it to."),
    ],
    "edges": [
        Column("neighbour.name", "node"),
        Column("neighbour.type", "type", heading="Type"),
        Column("type", "links", heading="Link"),
        Column("sources", meaning="The databases or files that state the link."),
    ],
    "codes": [*_CODE],
    "code_nodes": [
        *(_NAME, _TYPE),
        Column("patients", "count", "How many people's records lead to the node, by any code. A dash is few or none."),
        Column("outcome", meaning="The link holds only for results that are high, or low."),
        Column("route", meaning="What made the link."),
    ],
    "carriers": [
        Column("name", "node", "Something in these patients' records that is also a node of the graph.", "Entry point"),
        _TYPE,
        Column(
            "gain",
            "gain",
            "How much more often the walk visits the node because of it. It is its share over the usual value.",
        ),
        Column("weight", "number", "Its part of the walk's restarts, to two digits. It is no share of the patients."),
        Column("population_weight", "number", "The same for those that these patients are compared with."),
    ],
    "paths": [
        Column("path"),
        Column("probability", "number", "The chance that a walk from the first node takes just these steps."),
    ],
    "tallies": [
        Column("label", heading="Group"),
        Column("patients", "count", "A dash hides a count that is small, or would give a small one away."),
    ],
    "cohort": [
        *(_RANK, _NAME),
        Column("effect", "bar", "How much higher it scores than in alike patients, in standard deviations."),
        _Q,
        Column(
            "from_defining",
            "percent",
            "How much of its score comes from what defines the cohort. Near 100%, it is high by design.",
        ),
        _LINKS,
    ],
    "trend": [
        *(_RANK, _NAME),
        Column("effect", "bar", "The correlation of its score with the variable among alike patients, from -1 to 1."),
        _Q,
        Column("slope", "number", "The ranks that it gains as the variable rises by one."),
    ],
    "trend_groups": [
        *(Column("label", heading="Group"), Column("patients", "count"), Column("mean", "number")),
        Column("top", meaning="The nodes that stand highest in this group, beside the other groups."),
    ],
    "coverage": [
        Column("system"),
        Column("route", meaning="The steps that made the links, joined by >. A code can have several routes."),
        Column("rows.text", meaning=_MAPPED.format("diagnoses, drugs and abnormal results")),
        Column("codes.text", meaning=_MAPPED.format("different codes")),
        Column("patients.text", meaning="Of the patients with such rows, the share with one that reaches a node."),
    ],
    "unmapped": [
        *_CODE,
        Column("outcome", meaning="A test can reach a node when it is high and none when it is low, or the reverse."),
        Column("patients", "count", "How many people have it, rounded up to a multiple of 5."),
    ],
    "figures": [
        Column("condition", meaning="What was done to the data."),
        *(Column("measure"), Column("method")),
        Column("is_control", "yes", "A baseline that a useful method has to beat."),
        Column("value", "number", "A fold is how many times better than chance."),
        *(Column("low", "number", "With High, a 95% interval."), Column("high", "number")),
        Column("p", "p", "How often chance alone would do as well."),
        Column("n", "count", "How many diseases, pairs or other units it rests on."),
    ],
    "clusters": [
        Column("diseases"),
        Column("genes", "count", "The size of the gene cluster that these diseases rank highest."),
        Column("fold", "number", "How many times more of those genes are linked to them than by chance."),
        Column("p", "p", "How often chance alone would do as well, not corrected for the other clusters."),
    ],
    "markers": [
        *(_RANK, Column("name")),
        Column("pr", "bar", "How far its rank moves between the three networks.", "PR"),
        Column("pr_by_chance", "number", "The PR that it gets when cases and controls are shuffled.", "PR by chance"),
        Column("p_adjusted", "p", "How often shuffling moves any measurement as far."),
        Column("sr", "number", "The sum of its three ranks: low if it is a hub in all three networks.", "SR"),
        Column("everybody.rank", "number", "Its rank in that network. 1 has the most edges."),
        *(Column("controls.rank", "number"), Column("cases.rank", "number")),
    ],
    "shared_genes": [
        Column("network"),
        Column("steps", "count", "How far apart two measurements are in the network."),
        Column("pairs", "count"),
        Column("mean", "percent", "Of the genes behind either of a pair, the mean share that is behind both."),
        Column("p_shuffled", "p", "How often shuffled genes favour direct neighbours over these as much."),
    ],
    "unused": [Column("name"), Column("unit"), Column("detail", heading="Why it is left out")],
    "types": [_TYPE, Column("nodes", "count"), _ENTRY_POINTS],
    "runs": [
        *(Column("id"), Column("created")),
        Column("current", "yes", "The run that is served, and that every other view shows."),
        Column("patients", "count", "Those with a diagnosis, drug or abnormal result, rounded."),
        _ENTRY_POINTS,
        Column("coverage", meaning="The share of rows that reach a node."),
        Column("min_patients", "count", "No smaller cohort has a result, and no smaller count shows."),
        Column("problem"),
    ],
}
