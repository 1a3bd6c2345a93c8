"""No Docker engine is needed: the file is validated, and each service's command is run as it stands."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

import pytest
import yaml

from tests.interfaces.commands import serving

ROOT = Path(__file__).parents[2]


def configuration(**variables):
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    # An empty file in the place of the developer's own .env.
    with tempfile.NamedTemporaryFile() as empty:
        command = ["docker-compose", "--env-file", empty.name, "config"]
        return subprocess.run(command, cwd=ROOT, env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.parametrize("given", ["PSEV_NEO4J_PASSWORD", "PSEV_READER_KEY"])
def test_there_is_no_default_password_or_key(given):
    refused = configuration(**{given: "long-enough"})
    assert refused.returncode != 0
    assert "set it to" in refused.stderr


def test_one_image_is_built_once_and_never_pulled():
    done = configuration(PSEV_NEO4J_PASSWORD="long-enough", PSEV_READER_KEY="reader")
    assert done.returncode == 0, done.stderr
    services = yaml.safe_load(done.stdout)["services"]
    # Compose pulls an image with no tag, or with `latest`, even if the machine has it.
    assert services.pop("neo4j")["image"].partition(":")[2] not in ("", "latest")
    assert {(each["image"], each["pull_policy"]) for each in services.values()} == {("psev:local", "never")}
    assert [name for name, each in services.items() if "build" in each] == ["build"]


def test_the_services_commands_build_and_serve(neo4j, tmp_path, monkeypatch):
    done = configuration(PSEV_NEO4J_PASSWORD=neo4j.password, PSEV_READER_KEY="reader")
    assert done.returncode == 0, done.stderr
    services = yaml.safe_load(done.stdout)["services"]
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert len(ports) == 3
    assert all("127.0.0.1" in str(port) for port in ports)
    assert services["build"]["user"] == services["api"]["user"] == "1000:1000"

    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    environment = os.environ | services["build"]["environment"] | {"PSEV_NEO4J_URI": neo4j.uri}
    for expected in ("edges added", ""):
        built = subprocess.run(
            services["build"]["command"], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert (built.returncode, expected in built.stderr) == (0, True), built.stderr

    neo4j.run("MATCH (:Disease {name: 'asthma'})-[edge:ASSOCIATES_DaG]-() WITH edge LIMIT 1 DELETE edge")
    environment = os.environ | services["recompute"]["environment"] | {"PSEV_NEO4J_URI": neo4j.uri}
    command = services["recompute"]["command"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as scheduled:
        try:
            ended, waiting = islice((json.loads(line) for line in scheduled.stderr if '"stage' not in line), 2)
        finally:
            scheduled.terminate()
    assert (ended["state"], waiting["until"][10:]) == ("built", "T02:30:00+00:00")

    assert services["api"]["environment"].items() >= services["build"]["environment"].items()
    for name, value in (services["api"]["environment"] | {"PSEV_NEO4J_URI": neo4j.uri}).items():
        monkeypatch.setenv(name, value)
    with serving(*services["api"]["command"], cwd=tmp_path) as (client, _):
        port = client.base_url.port
        client.base_url = f"http://127.0.0.1:{port}"
        subprocess.run(
            [part.replace("8000", str(port)) for part in services["api"]["healthcheck"]["test"][1:]], check=True
        )
        assert client.get("/v1/psev/asthma").status_code == 401
        ranking = client.get("/v1/psev/asthma", headers={"Authorization": "Bearer reader"}).json()
    assert neo4j.run("MATCH (result:PsevResult) RETURN DISTINCT result.run") == [[ranking["run"]]] == [[ended["run"]]]
