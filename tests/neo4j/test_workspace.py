"""A workspace whose graph lives in Neo4j."""

import re
import shutil

import pytest

from psev import Workspace
from psev.core.errors import InputError, NotBuiltError, StoreError
from tests.clinic import patients, write_clinic
from tests.interfaces.commands import psev
from tests.neo4j.knowledge import dump


@pytest.fixture
def workspace(neo4j, tmp_path, monkeypatch):
    workspace = Workspace(neo4j.serve(write_clinic(tmp_path), monkeypatch))
    workspace.build()
    return workspace


def test_edges_and_nodes_edited_in_browser_show_in_the_next_run(neo4j, workspace, clinic):
    assert workspace.rank("DOID:1").items == clinic.rank("DOID:1").items
    neo4j.run("MATCH (:Disease {identifier: 'DOID:2'})-[edge:ASSOCIATES_DaG]-(:Gene {identifier: 4}) DELETE edge")
    neo4j.run(
        "MATCH (d:Disease {name: 'beta disease'}) CREATE (d)-[:ASSOCIATES_DaG]->(:Gene {identifier: 99, name: 'NEW'})"
    )
    assert "Nothing has changed" in str(workspace.load())
    workspace.load(force=True)
    workspace.build()
    assert {item.name for item in workspace.rank("DOID:2", type="Gene", known=True).items} == {"GEN3", "GEN5", "NEW"}
    assert workspace.edges("NCBIGene:99").items[0].sources == ["neo4j"]


def test_code_links_edited_in_browser_show_in_the_next_run(neo4j, workspace):
    neo4j.run("MATCH (code:EhrCode {curie: 'ICD10CM:B00'}) DETACH DELETE code")
    neo4j.run(
        "MATCH (code:EhrCode {curie: 'ICD10CM:C00'}), (d:Disease {curie: 'DOID:6'}) CREATE (code)-[:MAPS_TO]->(d)"
    )
    workspace.load(force=True)
    workspace.build()
    sizes = {each.id: each.patients for each in workspace.entry_points().items}
    assert "DOID:2" not in sizes
    assert sizes["DOID:6"] == sizes["DOID:3"]
    assert {node.id: node.route for node in workspace.code("C00").nodes}["DOID:6"] == "neo4j"


def test_each_run_replaces_the_last_ones_results(neo4j, workspace):
    run = workspace.build().run
    assert neo4j.run("MATCH (:PsevResult)-[result]->() RETURN DISTINCT result.run") == [[run]]
    assert neo4j.run("MATCH (left:PsevDraft|PsevDiscarded) RETURN left") == []
    assert neo4j.run("MATCH (:PsevResult)--(other:!PsevResult) RETURN other") == []
    published = "MATCH (:PsevResult {{curie: 'DOID:1'}})-[r:{}]->(n {}) RETURN n.curie, r.rank, r.score ORDER BY r.rank"
    genes = [[each.id, each.rank, each.z] for each in workspace.rank("DOID:1", type="Gene").items if each.value]
    assert neo4j.run(published.format("TOP", "{type: 'Gene'}")) == genes
    alike = [[each.id, each.rank, each.similarity] for each in workspace.similar("DOID:1").items]
    assert neo4j.run(published.format("SIMILAR", "")) == alike


def test_neo4j_holds_common_codes_and_no_person_rare_code_or_shortcut(neo4j, workspace):
    having = sum("DOID:1" in patient for patient in patients())
    found = neo4j.run("MATCH (c:EhrCode)-[link]->(:Disease {curie: 'DOID:1'}) RETURN c.curie, link.route, c.patients")
    assert found == [["ICD10CM:A00.1", "sssom:links.sssom.tsv", pytest.approx(having + 2, abs=2)]]
    assert not re.search(r"SECRET|E00\.7", "".join(dump(neo4j)))
    # One code leads to both of these, and a path through it would have two steps.
    query = "MATCH p = shortestPath((:Disease {curie: 'DOID:1'})-[*]-(:SideEffect {curie: 'UMLS:C1'})) RETURN length(p)"
    assert neo4j.run(query) == [[len(workspace.paths("DOID:1", "UMLS:C1").items[0].edges)]] == [[4]]


def test_an_emptied_database_is_noticed_and_loaded_again(neo4j, workspace, clinic):
    neo4j.empty()
    with pytest.raises(NotBuiltError, match="psev load"):
        workspace.build()
    assert "edges added" in str(workspace.load())
    workspace.build()
    assert workspace.rank("DOID:1").items == clinic.rank("DOID:1").items


def test_a_copy_of_a_workspace_is_refused_and_a_moved_one_is_not(workspace, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    with pytest.raises(StoreError, match="belongs to another workspace"):
        Workspace(shutil.copytree(workspace.path, elsewhere / "copy")).load()
    moved = Workspace(workspace.path.rename(elsewhere / "moved"))
    assert "Published the best results to Neo4j" in str(moved.build())


def test_a_load_does_not_leave_neo4j_because_a_variable_is_missing(neo4j, tmp_path, monkeypatch):
    workspace = Workspace(write_clinic(tmp_path))
    monkeypatch.setenv("PSEV_NEO4J_PASSWORD", neo4j.password)
    monkeypatch.setenv("PSEV_NEO4J_URI", neo4j.uri)
    workspace.load()
    monkeypatch.delenv("PSEV_NEO4J_URI")
    with pytest.raises(InputError, match="last load went to Neo4j"):
        workspace.load()
    assert "In Neo4j" not in str(workspace.load(force=True))


def test_an_unknown_database_is_named(workspace):
    settings = workspace.path / "psev.toml"
    settings.write_text(settings.read_text().replace("[neo4j]", '[neo4j]\ndatabase = "psev"'))
    assert "has no database 'psev'. Correct `database`" in psev("load", cwd=workspace.path).stderr


def test_a_wrong_or_missing_password_is_named(workspace, monkeypatch):
    monkeypatch.setenv("PSEV_NEO4J_PASSWORD", "not-the-password")
    said = psev("load", cwd=workspace.path).stderr
    assert re.fullmatch(r"Error: Neo4j at \S+ refused the password of 'neo4j'. Set PSEV_NEO4J_PASSWORD.*\n", said)
    monkeypatch.delenv("PSEV_NEO4J_PASSWORD")
    assert "wants a password" in psev("build", cwd=workspace.path).stderr


def test_the_demo_serves_the_saved_queries(neo4j, tmp_path, monkeypatch):
    monkeypatch.setenv("PSEV_NEO4J_PASSWORD", neo4j.password)
    assert psev("demo", "--no-serve", "--neo4j", neo4j.uri, "--workspace", tmp_path).returncode == 0
    assert saved_queries_without_rows(neo4j, tmp_path, "ICD10CM:E11.9") == []


def saved_queries_without_rows(neo4j, workspace, code):
    assert psev("export", "neo4j-browser", cwd=workspace).returncode == 0
    setting, *queries = sorted((workspace / "neo4j-browser").glob("*.cypher"))
    ((parameters,),) = neo4j.run(setting.read_text().replace(":param", "RETURN"))
    assert len(queries) >= 12
    return [path.name for path in queries if not neo4j.run(path.read_text(), **parameters | {"code": code})]
