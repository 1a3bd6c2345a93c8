"""Marker studies, published beside the graph."""

from importlib.resources import files

from psev import Workspace
from psev.app.demo import write_demo


def test_a_study_is_published_and_leads_on_to_psevs(neo4j, sources, tmp_path, monkeypatch):
    monkeypatch.setenv("PSEV_SOURCES", str(sources))
    write_demo("example", tmp_path)
    settings = tmp_path / "psev.toml"
    settings.write_text('models = ["markers"]\n' + settings.read_text())
    workspace = Workspace(neo4j.serve(tmp_path, monkeypatch))
    workspace.build()
    study = workspace.markers("diabetes")

    ranking, picture = (
        files("psev.cypher") / "browser" / f"{name}.cypher" for name in ("15_markers", "16_marker_networks")
    )
    assert neo4j.run(ranking.read_text()) == [
        ["diabetes", item.rank, item.name, item.pr, item.pr_by_chance, item.p_adjusted, item.sr]
        for item in study.items[:10]
    ]
    assert any(edge and meaning for edge, meaning in neo4j.run(picture.read_text()))
    edges = "MATCH (a)-[e:PREDICTS {network: $name}]->(b) RETURN a.curie, b.curie, e.score, e.frequency ORDER BY e.rank"
    for network in study.networks:
        assert neo4j.run(edges, name=network.name) == [list(vars(edge).values()) for edge in network.edges]
    hubs = neo4j.run("MATCH (a)-[:HUB_GENE]->(gene) RETURN a.curie, gene.curie")
    assert sorted(hubs) == sorted([item.id, gene.id] for item in study.items for gene in item.hub_genes) != []
    onward = (
        "MATCH ({curie: 'LOINC:4548-4'})-[:STANDS_FOR]->(finding:PsevResult)-[:TOP]->() RETURN DISTINCT finding.name"
    )
    assert neo4j.run(onward) == [["Hyperglycaemia"]]
    assert neo4j.run("MATCH (:PsevResult)--(other:!PsevResult) RETURN other") == []
