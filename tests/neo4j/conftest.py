import os

import pytest
from neo4j import GraphDatabase

from psev.cypher.database import Address
from psev.cypher.store import Neo4jStore
from tests.neo4j.server import PASSWORD, Server, can_start


class Neo4j:
    """A database as a user of Browser has it."""

    def __init__(self, uri, password):
        self.uri, self.password = uri, password
        self.driver = GraphDatabase.driver(uri, auth=("neo4j", password), notifications_min_severity="OFF")

    def run(self, query, /, **parameters):
        with self.driver.session() as session:
            return session.run(query, parameters).values()

    def empty(self):
        self.run("MATCH ()-[edge]->() CALL (edge) { DELETE edge } IN TRANSACTIONS OF 50000 ROWS")
        self.run("MATCH (node) CALL (node) { DELETE node } IN TRANSACTIONS OF 50000 ROWS")

    def store(self, workspace_id="one"):
        return Neo4jStore(Address(self.uri, "neo4j", "neo4j", self.password), workspace_id)

    def serve(self, folder, monkeypatch):
        """Make this the store of a workspace."""
        monkeypatch.setenv("PSEV_NEO4J_PASSWORD", self.password)
        with (folder / "psev.toml").open("a") as file:
            file.write(f'\n[neo4j]\nuri = "{self.uri}"\n')
        return folder


@pytest.fixture(scope="session")
def new_server(tmp_path_factory):
    if not can_start():
        pytest.skip("Java and Maven are needed to start Neo4j")
    return lambda: Server(tmp_path_factory.mktemp("neo4j"))


@pytest.fixture(scope="session")
def shared_neo4j(request):
    if uri := os.environ.get("PSEV_TEST_NEO4J_URI"):
        database = Neo4j(uri, os.environ.get("PSEV_TEST_NEO4J_PASSWORD", PASSWORD))
        assert not database.run("MATCH (node) RETURN 1 LIMIT 1"), "The tests erase their database. Give an empty one."
        with database.driver:
            yield database
            database.empty()
        return
    with request.getfixturevalue("new_server")() as server:
        database = Neo4j(server.start().uri, PASSWORD)
        with database.driver:
            yield database


@pytest.fixture
def neo4j(shared_neo4j):
    shared_neo4j.empty()
    return shared_neo4j
