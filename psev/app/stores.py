"""Which graph store a workspace uses."""

from pathlib import Path

from psev.app.storage.durable import write_privately
from psev.app.storage.file_store import FileStore
from psev.app.storage.layout import Layout
from psev.core.settings import Environment, Neo4jSettings, Settings
from psev.core.store import GraphStore

_ID, _HOME = "workspace-id", "workspace-home"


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
    """What marks a database as this workspace's. A folder that is moved keeps it, and a copy gets its own."""
    id, home = layout.token(_ID), layout.folder / _HOME
    with layout.writing():
        last_home = Path(home.read_text(encoding="utf-8").removesuffix("\n")) if home.exists() else None
        if last_home != layout.folder:
            if last_home and _has_id(last_home, id) and not last_home.samefile(layout.folder):
                (layout.folder / _ID).unlink()
            write_privately(home, str(layout.folder))
    return layout.token(_ID)


def _has_id(folder: Path, id: str) -> bool:
    try:
        return (folder / _ID).read_text(encoding="utf-8").strip() == id
    except OSError:
        return False
