"""The columns of each table, with what each number means. The explorer and reports share them."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["node", "text", "count", "number", "bar", "gain", "percent", "links", "yes"]


@dataclass(frozen=True)
class Column:
    key: str
    """A field of a reply's item; dots lead into its parts."""
    heading: str
    kind: Kind = "text"
    meaning: str = ""


CAVEATS = {
    "use": "Results are aggregates of health records, not anonymised data. They are for research, not care.",
    "psev": (
        "Imagine a walk through the knowledge graph that keeps starting again from what is in some patients' "
        "records. How often it visits each gene, pathway or drug is those patients' PSEV."
    ),
    "score": "A patient's score for a node is how often a walk through the graph from their record visits it.",
    "z": (
        "A high z mostly recalls what the graph already holds near these patients' records. For a node with no link "
        "it is a lead to read up on, not a prediction."
    ),
}

_RANK = Column("rank", "Rank", "count")
_NAME = Column("name", "Name", "node")
_PATIENTS = Column("patients", "Patients", "count", "How many people's records lead to it.")
_LINKS = Column("links", "Link", "links", "How the knowledge graph already joins the two, if it does.")
_Z = Column("z", "z", "bar", "How far it stands out for these patients beside all cohorts, in standard deviations.")
_Q = Column("q", "q", "number", "The share of false alarms to expect among nodes that are at least this sure.")
_SIMILARITY = Column("similarity", "Similarity", "bar", "1 is alike in every way, 0 unrelated, and below 0 opposed.")
_MAPPED = "The share of {} that reach a node. A small count is given in words."

TABLES: dict[str, list[Column]] = {
    "top": [_RANK, _NAME, _Z, _LINKS],
    "ranking": [
        *(_RANK, _NAME, _Z),
        Column("value", "Value", "number", "The share of its time that the walk spends here. Hubs get much of it."),
        Column(
            *("rank_without_patients", "Graph alone", "count"),
            "Its rank with no patients at all. If the two ranks are close, the records added little.",
        ),
        _LINKS,
    ],
    "similar": [_RANK, _NAME, _SIMILARITY, _PATIENTS, _LINKS],
    "embedded": [
        *(_RANK, _NAME, _SIMILARITY),
        Column("stays", "Shared stays", "count", "The stays that have both, rounded. A dash is few or none."),
        Column("relative_risk", "Times chance", "number", "Those stays over the number that chance would give."),
        _LINKS,
    ],
    "embedded_genes": [
        *(_RANK, _NAME, _SIMILARITY),
        Column("tied", "Tied", "count", "How many other genes have this very place. They are listed by id, not merit."),
        _LINKS,
    ],
    "candidates": [
        *(_RANK, _NAME),
        Column("score", "Score", "bar", "The sum of the next two. It orders the genes, and is no probability."),
        Column("popularity", "Any disease", "number", "What the gene would score for a typical disease."),
        Column("specific", "This one", "number", "What this condition adds to that, or takes away."),
        Column("related", "Already linked to", "text", "Diseases and traits that have the gene, and count most here."),
    ],
    "map": [_NAME, Column("type", "Type"), Column("group", "Chapter"), _PATIENTS],
    "entry_points": [_NAME, Column("type", "Type"), _PATIENTS],
    "found": [
        *(_NAME, Column("type", "Type"), Column("id", "Id"), _PATIENTS),
        Column("degree", "Neighbours", "count", "How many nodes the graph links it to."),
    ],
    "edges": [
        Column("neighbour.name", "Name", "node"),
        Column("neighbour.type", "Type"),
        Column("type", "Link", "links"),
        Column("sources", "Stated by", "text", "The databases or files that state the link."),
    ],
    "codes": [Column("code", "Code", "node"), Column("description", "Description")],
    "code_nodes": [
        *(_NAME, Column("type", "Type"), _PATIENTS),
        Column("outcome", "Only if", "text", "The link holds only for results that are high, or low."),
        Column("route", "Route", "text", "What made the link."),
    ],
    "carriers": [
        Column("name", "Entry point", "node", "Something in these patients' records that is also a node of the graph."),
        Column("type", "Type"),
        Column("gain", "Adds", "gain", "How much more often the walk visits the node because of it. Others take away."),
        Column("weight", "In cohort", "percent", "How much of these patients' records it makes up."),
        Column("population_weight", "In comparison", "percent", "The same among those that they are compared with."),
    ],
    "paths": [
        Column("path", "Path"),
        Column("probability", "Chance", "number", "The chance that a walk from the first node takes just these steps."),
    ],
    "tallies": [
        Column("label", "Group"),
        Column("patients", "Patients", "count", "A dash hides a count that is small, or would give a small one away."),
    ],
    "cohort": [
        *(_RANK, _NAME),
        Column("effect", "Effect", "bar", "How much higher it scores than in alike patients, in standard deviations."),
        _Q,
        Column(
            *("from_defining", "From criteria", "percent"),
            "How much of its score comes from the criteria themselves. Near 100%, it is high by design.",
        ),
        _LINKS,
    ],
    "trend": [
        *(_RANK, _NAME),
        Column("effect", "Correlation", "bar", "Of its score with the variable among alike patients, from -1 to 1."),
        _Q,
        Column("slope", "Places per unit", "number", "The ranks that it gains as the variable rises by one."),
    ],
    "trend_groups": [
        *(Column("label", "Group"), Column("patients", "Patients", "count"), Column("mean", "Mean", "number")),
        Column("top", "Highest here", "text", "The nodes that stand highest in this group, beside the other groups."),
    ],
    "coverage": [
        *(
            Column("system", "System"),
            Column("route", "Route", "text", "What made the links. A code can have several."),
        ),
        Column("rows.text", "Rows", "text", _MAPPED.format("diagnoses, drugs and abnormal results")),
        Column("codes.text", "Codes", "text", _MAPPED.format("different codes")),
        Column("patients.text", "Patients", "text", "The share of patients with any row that reaches a node."),
    ],
    "unmapped": [
        *(Column("code", "Code"), Column("description", "Description"), Column("outcome", "Result")),
        Column("patients", "Patients", "count", "How many people have it, rounded up to a multiple of 5."),
    ],
    "figures": [
        Column("condition", "Condition", "text", "What was done to the data."),
        *(Column("measure", "Measure"), Column("method", "Method")),
        Column("is_control", "Control", "yes", "A baseline that a useful method has to beat."),
        Column("value", "Value", "number", "A fold is how many times better than chance."),
        *(Column("low", "Low", "number", "With High, a 95% interval."), Column("high", "High", "number")),
        Column("p", "p", "number", "How often chance alone would do as well."),
        Column("n", "n", "count", "How many diseases, pairs or other units it rests on."),
    ],
    "clusters": [
        Column("diseases", "Diseases"),
        Column("genes", "Genes", "count", "The size of the gene cluster that these diseases rank highest."),
        Column("fold", "Fold", "number", "How many times more of those genes are linked to them than by chance."),
        Column("p", "p", "number", "How often chance alone would do as well, not corrected for the other clusters."),
    ],
    "markers": [
        *(_RANK, Column("name", "Measurement")),
        Column("pr", "PR", "bar", "How far its rank moves between the three networks."),
        Column("pr_by_chance", "By chance", "number", "The PR that it gets when cases and controls are shuffled."),
        Column("p_adjusted", "p", "number", "How often shuffling moves any measurement as far."),
        Column("sr", "SR", "number", "The sum of its three ranks: low if it is a hub in all three networks."),
        Column("everybody.rank", "Everybody", "number", "Its rank in that network. 1 has the most edges."),
        *(Column("controls.rank", "Controls", "number"), Column("cases.rank", "Cases", "number")),
    ],
    "shared_genes": [
        Column("network", "Network"),
        Column("steps", "Steps apart", "count", "How far apart two measurements are in the network."),
        Column("pairs", "Pairs", "count"),
        Column("mean", "Genes shared", "percent", "Of the genes behind either of a pair, those behind both."),
        Column("p_shuffled", "p", "number", "How often shuffled genes favour direct neighbours over these as much."),
    ],
    "unused": [Column("name", "Measurement"), Column("unit", "Unit"), Column("detail", "Why it is left out")],
    "types": [
        *(Column("type", "Type"), Column("nodes", "Nodes", "count")),
        Column("entry_points", "Entry points", "count", "The nodes that enough patients' records lead to."),
    ],
    "runs": [
        *(Column("id", "Run"), Column("created", "Built")),
        Column("current", "Served", "yes", "The run that every other view shows."),
        Column("patients", "Patients", "count", "Those with a diagnosis, drug or abnormal result, rounded."),
        Column("entry_points", "Entry points", "count", "The nodes that enough patients' records lead to."),
        Column("coverage", "Coverage", "text", "The share of rows that reach a node."),
        Column(
            "min_patients", "Fewest patients", "count", "No smaller cohort has a result, and no smaller count shows."
        ),
    ],
}
