"""The examples in the README and the manual run as they stand."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from psev import Workspace
from psev.cli import app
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
    assert len(commands) == 5
    for command in commands:
        assert "shown; see --limit" in psev(*command, cwd=clone / "psev-demo-example").stdout


PAGES = sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))
# The examples of these pages need Docker, a server or the reader's own files. Their own tests run their like.
ELSEWHERE = {f"docs/{page}.md" for page in ("graphs", "mapping", "neo4j", "records", "sources", "workspaces")}


@pytest.mark.parametrize("page", [page for page in PAGES if page not in ELSEWHERE])
def test_the_examples_of_a_page(clone, page, monkeypatch, tmp_path):
    monkeypatch.chdir(shutil.copytree(clone / "psev-demo-example", tmp_path / "psev-demo-example"))
    lines = (line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("psev "))
    for line in lines:
        outcome = CliRunner().invoke(app, shlex.split(line, comments=True)[1:], catch_exceptions=False)
        assert outcome.exit_code == 0, (line, outcome.output)
    for example in blocks(page, "python"):
        exec(example, {})
    for definition in blocks(page, "json"):
        assert Workspace().count_cohort(json.loads(definition)).patients


@pytest.mark.parametrize("page", PAGES)
def test_the_settings_are_valid(page, tmp_path):
    for block in blocks(page, "toml"):
        (tmp_path / "psev.toml").write_text(block if "[[ehr]]" in block else f'{block}\n[[ehr]]\npath = "x.csv"\n')
        assert read_settings(tmp_path).ehr


@pytest.mark.parametrize("page", ["README.md", *PAGES])
def test_every_link_leads_somewhere(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
