import pytest

from benchmarks.mapping_reach import hetionet_nodes
from psev.core.settings import Settings
from psev.loaders import mapping
from psev.loaders.ehr import Extract, Tally
from psev.loaders.mapping.builtin import Builtin
from psev.loaders.tables import Reader, connect


@pytest.fixture(scope="session")
def nodes(sources):
    return hetionet_nodes(sources)


@pytest.fixture(scope="session")
def builtin(sources, nodes):
    return Builtin(sources, nodes)


@pytest.fixture(scope="session")
def called(nodes):
    """The lower-case names of some nodes, given as ids or links."""
    names = {node.id: node.name.lower() for node in nodes}
    return lambda found: {names[getattr(each, "node", each)] for each in found or ()}


@pytest.fixture
def books_of(sources, nodes, builtin, tmp_path, monkeypatch):
    """Maps an extract of these codes and one that always maps. The open vocabularies are read once for all tests."""
    monkeypatch.setattr(mapping, "Builtin", lambda *_: builtin)

    def books_of(codes, settings=None, **clues):
        pairs = (code.partition("#")[::2] for code in [*codes, "ICD10CM:I10"])
        extract = Extract(tmp_path / "events.csv", [Tally(code, outcome, 1) for code, outcome in pairs], **clues)
        given = {"sources": sources, "ehr": {"path": extract.path}, "mapping": settings or {}}
        with connect(tmp_path) as db:
            validated = Settings.model_validate(given, context={"folder": tmp_path})
            mapping.mapping_needs(validated.mapping)
            return mapping.read_codebooks(Reader(db, tmp_path), validated, nodes, [extract])

    return books_of
