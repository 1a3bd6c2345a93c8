"""What only the Neo4j store does: differences, users' edits, owners and the bulk route."""

import random
from itertools import count

import pytest

from psev.core.errors import NotBuiltError, StoreError
from psev.core.progress import Progress
from psev.cypher import changes
from psev.cypher.bulk import write_import_files
from psev.cypher.database import Database
from psev.cypher.text import path_query, query
from tests.neo4j.conftest import Neo4j
from tests.neo4j.knowledge import dump, plain, random_knowledge
from tests.neo4j.server import PASSWORD


def edges_of(knowledge):
    return {key for key, _ in plain(knowledge)[1]}


def fresh_dump(neo4j, knowledge):
    neo4j.empty()
    neo4j.store().write(knowledge, Progress())
    return dump(neo4j)


@pytest.mark.parametrize("seed", range(3))
def test_applying_a_difference_gives_the_database_that_a_first_load_would(neo4j, seed):
    expected = fresh_dump(neo4j, random_knowledge(seed))
    for knowledge in (random_knowledge(seed + 10), random_knowledge(seed)):
        neo4j.store().write(knowledge, Progress())
    assert dump(neo4j) == expected
    assert neo4j.store().write(random_knowledge(seed), Progress()) == ["In Neo4j: nothing to change."]


@pytest.mark.parametrize("seed", range(5))
def test_a_users_edits_outlast_changes_in_the_sources(neo4j, seed):
    store, rng, old, new = neo4j.store(), random.Random(seed), random_knowledge(seed), random_knowledge(seed + 10)
    store.write(old, Progress())
    ids = [node.id for node in old.graph.nodes]
    dropped, kept = ids[seed], ids[:seed] + ids[seed + 1 :]
    deleted = set(rng.sample(sorted(edges_of(old)), 20))
    added = {(a, "INTERACTS_GiG", b) for a, b in (rng.sample(kept, 2) for _ in range(20))} - edges_of(old)
    ends = "UNWIND $edges AS e MATCH (a {curie: e[0]}), (b {curie: e[2]})"
    neo4j.run(f"{ends} MATCH (a)-[r]->(b) WHERE type(r) = e[1] DELETE r", edges=list(deleted))
    neo4j.run(f"{ends} CREATE (a)-[:INTERACTS_GiG]->(b)", edges=list(added))
    neo4j.run("MATCH (node {curie: $id}) DETACH DELETE node", id=dropped)

    store.write(new, Progress())
    expected = {edge for edge in (edges_of(new) - deleted) | added if dropped not in edge}
    now = store.read(Progress())
    assert edges_of(now) == expected
    assert neo4j.run("MATCH (:!EhrCode)-[edge]->() RETURN count(edge)") == [[len(expected)]]
    joined_by_hand = {end for a, _, b in added for end in (a, b)}
    assert {node.id for node in now.graph.nodes} == ({node.id for node in new.graph.nodes} | joined_by_hand) - {dropped}


def test_a_load_cut_short_at_any_step_is_never_read_and_is_mended_by_the_next(neo4j, monkeypatch):
    first, second, third = map(random_knowledge, range(3))
    expected, store, rows = fresh_dump(neo4j, third), neo4j.store(), Database.rows
    monkeypatch.setattr(changes, "BATCH", 7)
    unfinished = 0
    for last in count(1, 2):
        store.write(first, Progress())
        steps = count(1)

        def dying(self, text, /, last=last, steps=steps, **parameters):
            answer = rows(self, text, **parameters)
            if next(steps) == last:
                raise KeyboardInterrupt
            return answer

        with monkeypatch.context() as patch:
            patch.setattr(Database, "rows", dying)
            try:
                store.write(second, Progress())
                break
            except KeyboardInterrupt:
                pass
        try:
            assert plain(store.read(Progress())) in (plain(first), plain(second))
        except NotBuiltError:
            unfinished += 1
        store.write(third, Progress())
        assert dump(neo4j) == expected
    assert unfinished > 10


def test_a_database_of_another_workspace_or_program_is_refused(neo4j):
    neo4j.run("CREATE (:Movie)")
    with pytest.raises(StoreError, match="nodes that psev did not load"):
        neo4j.store().write(random_knowledge(0), Progress())
    before = fresh_dump(neo4j, random_knowledge(0))
    other = neo4j.store("two")
    for attempt in (lambda: other.write(random_knowledge(1), Progress()), lambda: other.publish("r", [], Progress())):
        with pytest.raises(StoreError, match="belongs to another workspace") as error:
            attempt()
    assert dump(neo4j) == before
    neo4j.run(error.value.remedy.partition("there: ")[2])
    other.write(random_knowledge(1), Progress())
    with pytest.raises(StoreError, match="belongs to another workspace"):
        neo4j.store().read(Progress())


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("MATCH (state:PsevState) SET state.format = 2", "has format 2.*Upgrade"),
        ("MATCH (part:PsevBaseline) DELETE part", "PsevBaseline nodes"),
        ("CREATE (:Gene)", "no curie"),
        ("MATCH (gene:Gene) WITH gene LIMIT 1 CREATE (:Protein {curie: gene.curie})", "Two nodes"),
    ],
)
def test_a_database_that_cannot_be_read_says_why(neo4j, edit, message):
    neo4j.store().write(random_knowledge(0), Progress())
    neo4j.run(edit)
    with pytest.raises(StoreError, match=message):
        neo4j.store().read(Progress())


def test_quotes_and_backticks_stay_text_in_a_paths_cypher(neo4j):
    graph = random_knowledge(2).graph
    neo4j.store().write(random_knowledge(2), Progress())
    types = {node.id: node.type for node in graph.nodes}
    assert any("`" in type for type in types.values())
    for source, type, target in edges_of(random_knowledge(2)):
        if "`" in type:
            (path,), *_ = neo4j.run(path_query([(source, types[source]), (target, types[target])], [[type]]))
            assert ([node["curie"] for node in path.nodes], path.relationships[0].type) == ([source, target], type)


def test_the_bulk_route_gives_the_same_database(neo4j, new_server, tmp_path):
    knowledge = random_knowledge(2)
    write_import_files(knowledge, "one", tmp_path)
    with new_server() as server:
        server.admin("database", "import", "full", "neo4j", "@import.args", cwd=tmp_path)
        imported = Neo4j(server.start().uri, PASSWORD)
        with imported.driver:
            assert imported.store().revision() is None
            assert imported.store().write(knowledge, Progress()) == ["In Neo4j: nothing to change."]
            assert dump(imported) == fresh_dump(neo4j, knowledge)
            assert imported.run("SHOW FULLTEXT INDEXES YIELD name") == [["names"]]


@pytest.mark.parametrize("name", ["read_edges", "create_edges", "update_edges", "delete_edges", "delete_nodes"])
def test_no_batch_scans_the_database_even_when_its_statistics_say_that_is_cheap(neo4j, name):
    def operators(plan):
        return [plan["operatorType"], *(each for child in plan.get("children", []) for each in operators(child))]

    neo4j.run("UNWIND range(1, 1000) AS number CREATE (:Gene {curie: number})")
    explained = neo4j.driver.execute_query(f"EXPLAIN {query(name, type='T')}", nodes=[0], edges=[[0]], type="T")
    assert [each for each in operators(explained.summary.plan) if "Scan" in each] == []
