"""What the pages name exists, and their tables are complete."""

import re
import subprocess
import typing

import pytest
from pydantic import BaseModel
from typer.main import get_command
from typer.testing import CliRunner

from psev import Workspace
from psev.api.access import Access
from psev.api.server import create_app
from psev.cli import app
from psev.core.settings import Environment, Settings
from tests.manual.pages import PAGES, ROOT, headings_of, is_a_benchmark, spans_of, text_of

COMMANDS = get_command(app).commands


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings_of(target)]


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES[1:] if f"({page})" not in text_of("README.md")] == []


def test_the_source_names_only_pages_that_exist():
    places = ["api", "benchmarks", "cypher", "engine", "loaders", "psev", "docker-compose.yml"]
    found = subprocess.run(
        ["grep", "-rhoIE", r"docs/[a-z0-9/-]+\.md", *places], cwd=ROOT, capture_output=True, text=True
    )
    assert set() < set(found.stdout.split()) <= set(PAGES)


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_benchmarks_and_files_in_sentences_exist(page):
    for span in spans_of(page):
        if command := re.match(r"psev ([a-z-]+)", span.replace("psev --", "")):
            helped = CliRunner().invoke(app, [command[1], "--help"])
            assert helped.exit_code == 0, span
            options = set(re.findall(r"--[a-z-]+", helped.stdout))
            assert set(re.findall(r"--[a-z-]+", span)) <= options, span
        for benchmark in re.findall(r"benchmarks\.(\w+)", span):
            assert is_a_benchmark(benchmark), span
        for path in re.findall(r"(?:^| )((?:api|cypher|engine|loaders|psev/(?:app|cli|core)|tests)/[\w./]*)", span):
            assert (ROOT / path).exists(), span


def test_the_table_of_queries_has_every_route_and_real_names(clinic):
    table = text_of("docs/queries.md").partition("## Every query")[2].partition("\n## ")[0]
    rows = [line.split("|")[2:5] for line in table.splitlines() if line.startswith("|")]
    commands, methods, routes = (re.findall(r"`(.+?)`", " ".join(column)) for column in zip(*rows, strict=True))
    assert {command.split()[0] for command in commands} <= COMMANDS.keys()
    assert [method for method in methods if not hasattr(Workspace, method)] == []
    served = {
        f"{verb.upper()} {path.removeprefix('/v1/')}"
        for path, verbs in create_app(clinic, Access("analyst", None, "127.0.0.1")).openapi()["paths"].items()
        for verb in verbs
        if path.startswith("/v1/") and not path.startswith("/v1/figures/")
    }
    assert set(routes) == served - {"POST runs", "GET runs/recompute"}


def keys_of(annotation):
    """Of a table of settings and the tables in it, apart from the columns and cohorts, which have their own pages."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield name
            if name not in ("columns", "cases", "controls"):
                yield from keys_of(field.annotation)
    for inner in typing.get_args(annotation):
        yield from keys_of(inner)


def test_the_page_of_settings_has_every_key_and_variable():
    named = {name for span in spans_of("docs/reference/settings.md") for name in span.strip("[]").split(".")}
    variables = {f"PSEV_{name.upper()}" for name in Environment.model_fields}
    variables |= set(re.findall(r"\$\{(\w+)", text_of("docker-compose.yml")))
    assert (set(keys_of(Settings)) | variables) - named == set()
