"""A real Neo4j Community server, started from its Maven artifacts."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from neo4j import GraphDatabase
from neo4j.exceptions import DriverError, Neo4jError

LIB = Path(__file__).with_name("lib")
PASSWORD = "only-for-tests"
_OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]


def can_start():
    return bool(shutil.which("java") and (LIB.is_dir() or shutil.which("mvn")))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def java(*arguments):
    if not LIB.is_dir():
        draft = LIB.with_name("lib-unfinished")
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", f"-DoutputDirectory={draft}"]
        subprocess.run(["mvn", "--quiet", "--batch-mode", "--file", LIB.with_name("pom.xml"), *goal], check=True)
        draft.rename(LIB)
    return ["java", "-Xms1g", "-Xmx1g", *_OPENS, "-cp", f"{LIB}/*", *map(str, arguments)]


class Server:
    """With a 1 GiB heap, as in docker-compose.yml."""

    def __init__(self, home):
        self.home = Path(home)
        bolt, http = free_port(), free_port()
        self.uri, self.browser = f"bolt://127.0.0.1:{bolt}", f"http://127.0.0.1:{http}/browser/"
        self.process = None
        (self.home / "conf").mkdir(parents=True)
        (self.home / "import").mkdir()
        settings = {
            "server.bolt.listen_address": f"127.0.0.1:{bolt}",
            "server.bolt.advertised_address": f"127.0.0.1:{bolt}",
            "server.http.enabled": "true",
            "server.http.listen_address": f"127.0.0.1:{http}",
            "server.directories.import": "import",
            "server.memory.pagecache.size": "512m",
            "db.tx_log.preallocate": "false",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
        }
        (self.home / "conf/neo4j.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        self.admin("dbms", "set-initial-password", PASSWORD)

    def admin(self, *arguments, cwd=None):
        environment = os.environ | {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")}
        command = java("org.neo4j.cli.AdminTool", *arguments)
        done = subprocess.run(command, env=environment, cwd=cwd or self.home, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def driver(self):
        return GraphDatabase.driver(self.uri, auth=("neo4j", PASSWORD), notifications_min_severity="OFF")

    def start(self):
        folders = f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}"
        with (self.home / "output.log").open("a") as log:
            command = java("org.neo4j.server.CommunityEntryPoint", *folders)
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(DriverError, Neo4jError), self.driver() as driver, driver.session() as session:
                session.run("RETURN 1").consume()
                return self
            time.sleep(0.1)
        self.kill()
        raise RuntimeError((self.home / "output.log").read_text())

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
