"""The examples in the README and the manual run as they stand."""

import re
import shlex
from pathlib import Path

import pytest

from psev.core.settings import read_settings
from tests.interfaces.commands import psev

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    assert psev("demo", "--no-serve", cwd=folder).returncode == 0
    return folder


def test_the_readmes_questions(clone):
    (block,) = (block for block in blocks("README.md", "sh") if block.startswith("cd "))
    commands = [shlex.split(line)[3:] for line in block.splitlines() if line.startswith("uv run psev")]
    assert len(commands) == 3
    for command in commands:
        assert "shown; see --limit" in psev(*command, cwd=clone / "psev-demo-example").stdout


def test_the_python_example(clone, monkeypatch, capsys):
    monkeypatch.chdir(clone)
    (example,) = blocks("docs/queries.md", "python")
    exec(example, {})
    assert "rank_without_patients" in capsys.readouterr().out


@pytest.mark.parametrize("page", ["docs/workspaces.md", "docs/records.md"])
def test_the_settings_are_valid(page, tmp_path):
    (tmp_path / "psev.toml").write_text(blocks(page, "toml")[0])
    assert read_settings(tmp_path).ehr[-1].format == "wide"
