"""Python, the command line and REST have the same queries, with the same options and the same answers."""

import re

import pytest
from typer.testing import CliRunner

from psev import Workspace
from psev.app.demo import write_demo
from psev.app.queries.query import REQUIRED
from psev.app.queries.registry import QUERIES
from psev.cli import app
from tests.operations.routes import client_of

SUBJECTS = {"node": "obesity", "source": "obesity", "target": "FTO", "code": "E11.9"}
OPTIONS = {"limit": 3, "exclude": ["AeG", "CbG"], "direct": False, "paths": 2, "score": "value"}
EVERYWHERE = [name for name, query in QUERIES.items() if query.route and name != "evaluation"]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    write_demo("example", folder := tmp_path_factory.mktemp("example"))
    (workspace := Workspace(folder)).build()
    return workspace


def words(name, value):
    if isinstance(value, bool):
        return [f"--{name}" if value else f"--no-{name}"]
    return [f"--{name}={each}" for each in (value if isinstance(value, list) else [value])]


@pytest.mark.xdist_group("agreement")
@pytest.mark.parametrize("name", EVERYWHERE)
def test_a_query_has_one_answer(example, name):
    parameters = list(QUERIES[name].parameters())
    subjects = {each.name: SUBJECTS[each.name] for each in parameters if each.default is REQUIRED}
    options = {each.name: OPTIONS[each.name] for each in parameters if each.name in OPTIONS}
    result = getattr(example, name)(*subjects.values(), **options)
    assert result.rows()

    command = [name.replace("_", "-"), *subjects.values(), f"--workspace={example.path}"]
    command += [word for option in options.items() for word in words(*option)]
    assert CliRunner().invoke(app, [*command, "--format=json"]).stdout_bytes == result.to_json() + b"\n"
    assert CliRunner().invoke(app, command, catch_exceptions=False).stdout.strip()

    url = re.sub(r"{\w+}", lambda _: subjects.pop(next(iter(subjects))), QUERIES[name].route)
    assert client_of(example).get(f"/v1{url}", params=subjects | options).content == result.to_json()


def test_help_lists_every_command_whole():
    listed = CliRunner().invoke(app, ["--help"]).stdout
    assert "..." not in listed.partition("Set up")[2]
    for name in ("demo", "init", "fetch", "recompute", "cohort", "markers", "export", "entry-points", "evaluation"):
        assert f"\n  {name} " in listed
