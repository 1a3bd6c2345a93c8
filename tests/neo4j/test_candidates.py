from importlib.resources import files

from psev import Workspace
from psev.app.demo import write_demo


def test_browser_shows_the_candidates_that_psev_serves(neo4j, tmp_path, monkeypatch):
    write_demo("example", folder := tmp_path / "example")
    (folder / "psev.toml").write_text('models = ["candidates"]\n' + (folder / "psev.toml").read_text())
    workspace = Workspace(neo4j.serve(folder, monkeypatch))
    run = workspace.build().run
    query = (files("psev.cypher") / "browser" / "17_candidate_genes.cypher").read_text()
    assert neo4j.run(query, disease="obesity") == [
        [each.rank, each.name, each.score, each.popularity, each.specific, each.related, run]
        for each in workspace.candidates("obesity", limit=20).items
    ]
