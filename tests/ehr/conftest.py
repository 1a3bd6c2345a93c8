import pytest

from tests.loaders.conftest import read, reader

__all__ = ["read", "reader"]


@pytest.fixture
def folder(tmp_path):
    """Writes an extract's files, given by name."""

    def folder(files):
        for name, content in files.items():
            path = tmp_path / "extract" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content)
        return tmp_path / "extract"

    return folder
