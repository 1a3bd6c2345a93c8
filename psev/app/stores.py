"""Which graph store a workspace uses."""

from psev.app.storage.file_store import FileStore
from psev.app.storage.layout import Layout
from psev.core.settings import Environment, Neo4jSettings, Settings
from psev.core.store import GraphStore


def open_store(layout: Layout, settings: Settings) -> GraphStore:
    environment = Environment()
    neo4j = settings.neo4j or Neo4jSettings.model_construct(uri="")
    if not (uri := environment.neo4j_uri or neo4j.uri):
        return FileStore(layout.store)

    from psev.cypher.database import Address  # Only those who use Neo4j wait for its driver.
    from psev.cypher.store import Neo4jStore

    password = environment.neo4j_password.get_secret_value() if environment.neo4j_password else None
    return Neo4jStore(Address(uri, neo4j.user, neo4j.database, password), workspace_id(layout))


def workspace_id(layout: Layout) -> str:
    """What marks a database as this workspace's, wherever its folder is moved."""
    return layout.token("workspace-id")
