import random
import shutil

import numpy as np

from psev import Workspace
from tests.neo4j.test_workspace import saved_queries_without_rows


def test_nhds_through_neo4j_is_nhds_through_files(neo4j, nhds_demo, tmp_path, monkeypatch):
    nhds = nhds_demo
    shutil.copy(nhds.path / "psev.toml", tmp_path)
    workspace = Workspace(neo4j.serve(tmp_path, monkeypatch))
    workspace.build()
    assert workspace.run.graph.ids == nhds.run.graph.ids
    assert workspace.run.psevs.entry_points == nhds.run.psevs.entry_points
    assert np.array_equal(workspace.run.psevs.values, nhds.run.psevs.values)
    assert workspace.rank("asthma", limit=25_000).items == nhds.rank("asthma", limit=25_000).items
    assert workspace.edges("asthma", limit=25_000).items == nhds.edges("asthma", limit=25_000).items

    evidence = workspace.edges("asthma", type="GWAS_DgG", limit=1).items[0]
    query = "MATCH (:Disease {curie: $disease})-[edge:GWAS_DgG]->(:Gene {curie: $gene}) RETURN properties(edge)"
    assert {"study", "date", "neg_log10_p", "direction"} <= set(evidence.evidence)
    assert neo4j.run(query, disease=evidence.source, gene=evidence.target) == [
        [evidence.evidence | {"sources": ["GWAS Catalog"]}]
    ]

    def routes(rows):
        return {tuple(node["curie"] for node in path.nodes) for (path,) in rows}

    rng = random.Random(3)
    entry_points = workspace.entry_points(limit=25_000).items
    genes = [gene for gene in workspace.nodes(type="Gene", limit=25_000).items if gene.degree]
    for source, target in zip(rng.sample(entry_points, 15), rng.sample(genes, 15), strict=True):
        ours = workspace.paths(source.id, target.id, limit=25_000)
        ends = f"(:{source.type} {{curie: $source}})-[*]-(:Gene {{curie: $target}})"
        query = f"MATCH path = allShortestPaths({ends}) RETURN DISTINCT [node IN nodes(path) | node.curie]"
        theirs = {tuple(ids) for (ids,) in neo4j.run(query, source=source.id, target=target.id)}
        assert ours.total == len(theirs)
        assert len(theirs & {tuple(node.id for node in path.nodes) for path in ours.items}) == len(ours.items)
        if (page := workspace.paths(source.id, target.id, limit=3)).items:
            assert routes(neo4j.run(page.cypher)) == {tuple(node.id for node in path.nodes) for path in page.items}

    assert saved_queries_without_rows(neo4j, tmp_path, "ICD9CM:250.00") == []
