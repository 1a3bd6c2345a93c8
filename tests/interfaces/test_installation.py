"""psev as users get it, in a new environment outside the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.interfaces.commands import serving

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that is checked too."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", ROOT, "--out-dir", folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_module_and_data_file(wheel):
    expected = {
        path.relative_to(ROOT).as_posix() if top == "psev" else f"psev/{path.relative_to(ROOT).as_posix()}"
        for top in ("psev", "api", "cypher", "engine", "loaders")
        for path in (ROOT / top).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_demo_runs_once_installed(wheel, tmp_path, route):
    if route == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    uv("venv", tmp_path / "env", "--python", sys.executable)
    package = wheel if route == "wheel" else f"git+{ROOT.as_uri()}"
    uv("pip", "install", "--python", tmp_path / "env", "--constraints", ROOT / "constraints.txt", package)
    with serving(tmp_path / "env/bin/psev", "demo", cwd=tmp_path) as (client, _):
        explained = client.get("/v1/explain?source=obesity&target=FTO").json()
        assert explained["items"][0]["paths"][0]["edges"][0]["type"] == "ASSOCIATES_DaG"
