"""The examples of the manual's page on Neo4j."""

import os
import shlex

from psev import Workspace
from tests.manual.pages import blocks_of
from tests.manual.runner import terminal
from tests.neo4j.server import java


def test_the_page_on_neo4j(neo4j, tmp_path, monkeypatch, capsys):
    # Neo4j's own tool, on an empty home of its own: the stopped server of the bulk import.
    home = tmp_path / "neo4j-home"
    (home / "conf").mkdir(parents=True)
    (home / "conf/neo4j.conf").write_text("db.tx_log.preallocate=false\n")
    admin = shlex.join(["env", f"NEO4J_HOME={home}", f"NEO4J_CONF={home / 'conf'}", *java("org.neo4j.cli.AdminTool")])
    (home / "neo4j-admin").write_text(f'#!/bin/sh\nexec {admin} "$@"\n')
    (home / "neo4j-admin").chmod(0o700)
    monkeypatch.setenv("PATH", str(home), prepend=os.pathsep)

    stand_ins = {"bolt://localhost:7687": neo4j.uri, "your-password": shlex.quote(neo4j.password)}
    with terminal(tmp_path, tmp_path, stand_ins=stand_ins, neo4j=neo4j) as reader:
        reader.follow(blocks_of("docs/neo4j.md"))
    top = [item.name for item in Workspace(tmp_path / "psev-demo-example").rank("asthma", type="Gene", limit=3).items]
    assert capsys.readouterr().out.splitlines() == [str(top)] * 2
    assert (home / "data/databases/neo4j").is_dir()
