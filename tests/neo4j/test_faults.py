"""Real processes, killed in mid-load."""

import subprocess
import time

from psev import Workspace
from tests.clinic import EDGES, write_clinic
from tests.interfaces.commands import PSEV, psev, serving
from tests.neo4j.conftest import Neo4j
from tests.neo4j.knowledge import dump
from tests.neo4j.server import PASSWORD
from tests.operations.planted import PLANTED, write_planted

GENES = range(100, 700)
MORE_EDGES = len(GENES) * (len(GENES) - 1)


def test_after_killing_the_loader_and_neo4j_the_next_load_ends_right(new_server, tmp_path, monkeypatch):
    with new_server() as server:
        neo4j = Neo4j(server.start().uri, PASSWORD)
        workspace = Workspace(neo4j.serve(write_clinic(tmp_path), monkeypatch))
        first = workspace.build().run
        with (tmp_path / "nodes.tsv").open("a") as nodes, (tmp_path / "edges.sif").open("a") as edges:
            nodes.writelines(f"Gene::{gene}\tG{gene}\tGene\n" for gene in GENES)
            edges.writelines(f"Gene::{a}\tGiG\tGene::{b}\n" for a in GENES for b in GENES if a != b)

        def stored():
            return neo4j.run("MATCH ()-[edge:INTERACTS_GiG]->() RETURN count(edge)")[0][0]

        def in_mid_load():
            before = stored()
            loader = subprocess.Popen([*PSEV, "load"], cwd=tmp_path, stderr=subprocess.PIPE, text=True)
            while stored() <= before + 20_000:
                assert loader.poll() is None, loader.stderr.read()
                time.sleep(0.01)
            return loader

        def last_words(said):
            assert "Traceback" not in said
            assert client.get("/v1/psev/DOID:1").json()["run"] == first
            return said.splitlines()[-1]

        with serving(*PSEV, "serve", cwd=tmp_path) as (client, _), neo4j.driver:
            with in_mid_load() as loader:
                loader.kill()
            assert "cut short. Run `psev load`" in last_words(psev("build", cwd=tmp_path).stderr)

            with in_mid_load() as loader:
                server.kill()
                assert "was lost. Start it again" in last_words(loader.stderr.read())
            assert "cannot be reached. Start it" in last_words(psev("load", cwd=tmp_path).stderr)

            server.start()
            assert "cut short. Run `psev load`" in last_words(psev("build", cwd=tmp_path).stderr)
            workspace.load()
            second = workspace.build().run
            assert client.get("/v1/psev/DOID:1").json()["run"] == second

        with server.driver() as driver:
            query = "MATCH (a:!EhrCode&!PsevResult)-[r]->(b) RETURN count(r), count(DISTINCT [a, type(r), b])"
            assert driver.execute_query(query).records[0].values() == [len(EDGES) + MORE_EDGES] * 2


def published(neo4j):
    return [run for (run,) in neo4j.run("MATCH (result:PsevResult) RETURN DISTINCT result.run")]


def test_a_publication_that_was_cut_short_is_finished_and_a_rollback_reaches_neo4j(neo4j, tmp_path, monkeypatch):
    workspace = Workspace(neo4j.serve(write_clinic(tmp_path), monkeypatch))
    first = workspace.recompute().run
    assert not workspace.recompute().is_new
    neo4j.run("MATCH (:Disease {identifier: 'DOID:2'})-[edge:ASSOCIATES_DaG]-(:Gene {identifier: 4}) DELETE edge")
    with subprocess.Popen([*PSEV, "recompute"], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        assert any("Choosing the best results" in line for line in process.stderr)
        process.kill()
    second = workspace.run.id
    assert (second != first, len(published(neo4j))) == (True, 1)
    assert not workspace.recompute().is_new
    assert published(neo4j) == [second]
    assert [workspace.rollback()] == [workspace.recompute().run] == published(neo4j) == [first]
    assert neo4j.run("MATCH (left:PsevDraft|PsevDiscarded) RETURN left") == []


def test_planted_ids_and_rare_codes_are_in_no_property(neo4j, tmp_path, monkeypatch):
    write_planted(tmp_path)
    run = Workspace(neo4j.serve(tmp_path, monkeypatch)).recompute().run
    assert published(neo4j) == [run]
    assert not PLANTED.search("".join(dump(neo4j)))
