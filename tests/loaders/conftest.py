import pytest

from psev.core.settings import EhrSettings
from psev.loaders.ehr import read_events
from psev.loaders.tables import Reader, connect


@pytest.fixture
def reader(tmp_path):
    with connect(tmp_path) as db:
        yield Reader(db, tmp_path)


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Reads text, bytes or a path as an extract. Gives chosen columns of its events, and what was left out."""

    def read(content, select="person, code", name="extract.csv", sources=None, **settings):
        folder = tmp_path_factory.mktemp("extract")
        path = folder / name
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            path = content
        with connect(folder) as db:
            reader = Reader(db, folder)
            entry = EhrSettings.model_validate({"path": path, **settings}, context={"folder": folder})
            (read.extract,) = read_events(reader, [entry], sources)
            read.left_out = [(each.what, each.count, each.first_row) for each in reader.left_out]
            return db.execute(f"SELECT {select} FROM events ORDER BY position, row_number() OVER ()").fetchall()

    return read
