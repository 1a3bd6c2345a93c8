"""The features, as each interface asks for them. `{…}` stands for a field of `Pick`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from psev import Workspace


class Pick(NamedTuple):
    id: str
    name: str
    other: str
    gene: str
    symbol: str
    code: str
    people: list[str]
    scratch: str


class Feature(NamedTuple):
    name: str
    python: Callable[[Workspace, Pick], object]
    command: str | None = None
    route: str | None = None
    body: Callable[[Pick], Any] | None = None
    cypher: str | None = None
    """The number of a saved query for Browser."""
    is_job: bool = False
    """Whether it writes a file or fits a model, so that nobody expects it at once."""


def _posted(
    name: str, method: str, route: str, command: str | None, body: Callable[[Pick], Any], **more: Any
) -> Feature:
    return Feature(name, lambda w, p: getattr(w, method)(**body(p)), command, route, body, **more)


FEATURES = [
    Feature(
        "rank", lambda w, p: w.rank(p.id, type="Gene"), "rank {name} --type Gene", "psev/{id}?type=Gene", cypher="03"
    ),
    Feature("vector", lambda w, p: w.vector(p.id), "vector {name} --format csv", "psev/{id}/vector"),
    Feature("similar", lambda w, p: w.similar(p.id), "similar {name}", "similar/{id}", cypher="05"),
    Feature(
        "similar, D2D",
        lambda w, p: w.similar(p.code, space="d2d"),
        "similar {code} --space d2d",
        "similar/{code}?space=d2d",
        cypher="13",
    ),
    Feature(
        "similar, DAG2D",
        lambda w, p: w.similar(p.id, space="dag2d", type="Gene"),
        "similar {name} --space dag2d --type Gene",
        "similar/{id}?space=dag2d&type=Gene",
        cypher="14",
    ),
    Feature("candidates", lambda w, p: w.candidates(p.id), "candidates {name}", "candidates/{id}", cypher="16"),
    Feature(
        "explain",
        lambda w, p: w.explain(p.id, p.gene),
        "explain {name} {gene}",
        "explain?source={id}&target={gene}",
        cypher="09",
    ),
    Feature(
        "paths",
        lambda w, p: w.paths(p.id, p.gene),
        "paths {name} {gene}",
        "paths?source={id}&target={gene}",
        cypher="08",
    ),
    Feature("entry-points", lambda w, p: w.entry_points(), "entry-points", "entry-points"),
    Feature("nodes", lambda w, p: w.nodes(p.name), "nodes {name}", "nodes?q={name}", cypher="01"),
    Feature("node", lambda w, p: w.node(p.id), "node {name}", "nodes/{id}", cypher="06"),
    Feature("edges", lambda w, p: w.edges(p.id), "edges {name}", "nodes/{id}/edges", cypher="02"),
    Feature("codes", lambda w, p: w.codes(p.name), "codes {name}", "codes?q={name}"),
    Feature("code", lambda w, p: w.code(p.code), "code {code}", "codes/{code}", cypher="07"),
    Feature("coverage", lambda w, p: w.coverage(), "coverage", "coverage"),
    Feature("coverage as SSSOM", lambda w, p: w.sssom(), "coverage --sssom", "coverage/sssom"),
    Feature("map", lambda w, p: w.map(), "map", "map"),
    Feature("heatmap", lambda w, p: w.heatmap(), "heatmap", "heatmap"),
    Feature("overview", lambda w, p: w.overview(), "overview", "overview"),
    Feature("figure of a ranking", lambda w, p: w.rank(p.id).plot(), route="figures/psev/{id}"),
    Feature("runs", lambda w, p: w.runs(), "runs", "runs"),
    Feature("markers, stored", lambda w, p: w.markers("diabetes"), "markers diabetes", "markers/diabetes", cypher="15"),
    _posted("cohort, count", "count_cohort", "cohorts/count", "cohort {id} --count", lambda p: {"cohort": p.id}),
    _posted(
        "cohort, top genes",
        "cohort",
        "cohorts/psev",
        "cohort {id} --type Gene --no-statistics",
        lambda p: {"cohort": p.id, "type": "Gene", "statistics": False},
    ),
    _posted("cohort", "cohort", "cohorts/psev", "cohort {id} --type Gene", lambda p: {"cohort": p.id, "type": "Gene"}),
    _posted(
        "cohort, versus",
        "cohort",
        "cohorts/psev",
        "cohort {id} --versus {other} --type Gene",
        lambda p: {"cohort": p.id, "versus": p.other, "type": "Gene"},
    ),
    _posted(
        "cohort, gene set",
        "cohort",
        "cohorts/psev",
        "cohort {id} --type Gene --genes {gene}",
        lambda p: {"cohort": p.id, "type": "Gene", "gene_set": [p.gene]},
    ),
    _posted(
        "cohort, explain",
        "explain_cohort",
        "cohorts/explain",
        "cohort {id} --explain {gene}",
        lambda p: {"cohort": p.id, "target": p.gene},
    ),
    _posted(
        "trend",
        "trend",
        "cohorts/trend",
        """trend age --type Gene --cohort '{{"not": "{id}"}}'""",
        lambda p: {"variable": "age", "type": "Gene", "cohort": {"not": p.id}},
    ),
    _posted("signature", "signature", "signatures", None, lambda p: {"events": [p.code], "type": "Gene"}),
    _posted(
        "markers, new",
        "markers",
        "cohorts/markers",
        "markers --cases {id} --controls {other}",
        lambda p: {"cases": p.id, "controls": p.other},
        is_job=True,
    ),
    Feature(
        "1,000 signatures",
        lambda w, p: w.signatures(f"{p.scratch}.parquet", cohort={"people": p.people}),
        "signatures --output {scratch}.parquet --cohort {scratch}.json",
        is_job=True,
    ),
    Feature("report", lambda w, p: w.report(f"{p.scratch}.html"), "report --output {scratch}.html", is_job=True),
    Feature(
        "report on a cohort",
        lambda w, p: w.report(f"{p.scratch}.html", cohort=p.id),
        "report {id} --output {scratch}.html",
        is_job=True,
    ),
    Feature(
        "export",
        lambda w, p: w.export("d2d-parquet", f"{p.scratch}-python"),
        "export d2d-parquet --output {scratch}-command",
        is_job=True,
    ),
    Feature("evaluate, one group", lambda w, p: w.evaluate(only=["nulls"]), "evaluate --only nulls", is_job=True),
    Feature("evaluation", lambda w, p: w.evaluation(), "evaluation", "evaluation"),
]
