"""One request through each interface."""

import http.client
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from neo4j import Driver

from benchmarks.features.catalogue import Feature, Pick
from psev import cypher

_SAVED = Path(cypher.__file__).with_name("browser")


def run_command(line: str, folder: Path, pick: Pick | None = None) -> None:
    words = [word.format(**pick._asdict()) if pick else word for word in shlex.split(line)]
    # As installed for a user, whose Python keeps its bytecode.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run([sys.executable, "-m", "psev", *words], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, (words, done.stderr.decode())


def send(connection: http.client.HTTPConnection, key: str, feature: Feature, pick: Pick) -> None:
    route = str(feature.route).format(id=pick.id, gene=pick.gene, code=quote(pick.code), name=quote(pick.name))
    if feature.body or feature.name == "runs":
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    else:
        headers = {}
    body = feature.body and json.dumps(feature.body(pick))
    connection.request("POST" if body else "GET", f"/v1/{route}", body, headers)
    response = connection.getresponse()
    reply = response.read()
    assert response.status == 200, reply


def ask_neo4j(driver: Driver, feature: Feature, pick: Pick) -> None:
    query = min(_SAVED.glob(f"{feature.cypher}_*.cypher")).read_text(encoding="utf-8")
    with driver.session() as session:
        session.run(query, disease=pick.name, gene=pick.symbol, code=pick.code, text=pick.name).values()
