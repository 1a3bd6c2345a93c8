"""The neighbours in D2D and DAG2D, as Browser shows them."""

import re
from importlib.resources import files

from psev import Workspace
from tests.embeddings.planted import RARE, write_planted
from tests.neo4j.knowledge import dump


def test_the_saved_queries_show_the_served_neighbours(neo4j, sources, tmp_path, monkeypatch):
    workspace = Workspace(neo4j.serve(write_planted(tmp_path, sources=sources), monkeypatch))
    workspace.build()
    saved = files("psev.cypher") / "browser"

    codes = workspace.similar("ICD9CM:585.9", space="d2d", limit=10).items
    rows = neo4j.run((saved / "13_similar_codes.cypher").read_text(), code="ICD9CM:585.9")
    assert rows == [[each.rank, each.id, each.name, each.similarity, each.stays, each.relative_risk] for each in codes]

    diseases = workspace.similar("asthma", space="d2d").items
    genes = workspace.similar("asthma", space="dag2d", type="Gene").items
    rows = neo4j.run((saved / "14_embedded_neighbours.cypher").read_text(), disease="asthma")
    assert [(row[2], row[4], row[6]) for row in rows] == [
        (each.name, each.similarity, each.links) for each in diseases + genes
    ]
    assert not re.search(f"SECRET|{RARE}", "".join(dump(neo4j)))
