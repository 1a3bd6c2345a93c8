"""Follows a page as its reader would: each block in turn, in one terminal and one Python session."""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from unittest.mock import patch

import yaml
from typer.testing import CliRunner

from psev import Workspace
from psev.cli import app
from psev.core.settings import read_settings
from tests.manual.pages import is_a_benchmark, text_of

# A command, with its continuation lines or its heredoc.
_COMMAND = re.compile(r"^[^\n]*<<'(\w+)'\n.*?^\1$|^(?:[^\n]*\\\n)*[^\n]+", re.DOTALL | re.MULTILINE)
_ADDRESS = re.compile(r"\w+://[\w.]+:\d+")
_SERVED = "http://127.0.0.1:8000"
# Commands that go on until they are stopped: what a test adds to each, and what it says once it is ready.
_LASTING = {
    r"psev (serve|demo(?!.*--no-serve))": ("--port 0", r"Serving at (?P<address>http://[^/]+)"),
    r"psev recompute --schedule": ("", r'"event": ?"waiting".*"last_exit_code": ?0'),
    r"dask scheduler": ("--dashboard-address 127.0.0.1:0", r"Scheduler at"),
    r"dask worker": ("--host 127.0.0.1 --no-dashboard", r"Registered to"),
}
_CURL = 'curl() { command curl --fail-with-body --silent --show-error --noproxy "*" "$@"; }'


def _names_real_services_and_images(words):
    services = yaml.safe_load(text_of("docker-compose.yml"))["services"]
    assert {word for word in words if ":" in word} <= {service["image"] for service in services.values()}
    names = [word for word in words[3:] if not word.startswith("-")]
    assert words[1] != "compose" or not names or names[0] in services


def _names_the_test_suite(words):
    assert shlex.join(["uv", "run", *words]) in text_of(".ci/run")


def _names_a_benchmark(words):
    assert is_a_benchmark(words[2].removeprefix("benchmarks."))


# The only commands that are not run, and what is checked of them instead.
_NOT_RUN = {
    "docker ": _names_real_services_and_images,
    "pytest ": _names_the_test_suite,
    "python -m benchmarks.": _names_a_benchmark,
}


@contextmanager
def terminal(folder, scratch, **options):
    """Whatever the page starts, exports or changes directory to is undone at the end."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with chdir(folder), patch.dict(os.environ, PATH=path), ExitStack() as processes:
        yield Runner(scratch, processes, **options)


class Runner:
    def __init__(self, scratch, processes, *, stand_ins=None, neo4j=None, in_process=True):
        """`stand_ins` are the test's own addresses and passwords, by those in the page."""
        self._scratch, self._processes, self._neo4j, self._in_process = scratch, processes, neo4j, in_process
        self._stand_ins = dict(stand_ins or {})
        self._session = {}
        self.output = ""

    def follow(self, blocks):
        ways = {
            "sh": self._shell,
            "text": self._compare_output,
            "python": lambda text: exec(self._localised(text), self._session),
            "json": self._cohort,
            "toml": self._settings,
            "tsv": self._mapping,
            "cypher": self._cypher,
        }
        for block in blocks:
            assert block.language in ways, f"No way to run the '{block.language}' block under '{block.heading}'."
            ways[block.language](block.text)

    def _localised(self, text):
        unknown = set(_ADDRESS.findall(text)) - self._stand_ins.keys()
        assert not unknown, f"The test has started no server in the place of {unknown}."
        for theirs, ours in self._stand_ins.items():
            text = text.replace(theirs, ours)
        return text

    def _shell(self, text):
        self.output = ""
        for found in _COMMAND.finditer(text):
            # The tests already run in the environment that `uv run` would make.
            command = self._localised(found[0]).removeprefix("uv run ").replace("\\\n", "")
            words = shlex.split(command, comments=True)
            lasting = [how for pattern, how in _LASTING.items() if re.match(pattern, shlex.join(words))]
            if checks := [check for start, check in _NOT_RUN.items() if command.startswith(start)]:
                checks[0](words)
            elif lasting:
                self._start(words, *lasting[0])
            elif self._in_process and re.fullmatch(r"psev [^$|&;<>`]*( > \S+)?", command):
                self._psev(words[1:])
            else:
                self._bash(command)

    def _psev(self, words):
        words, file = (words[:-2], words[-1]) if ">" in words else (words, None)
        # A recompute would take over the logging and the signals of the tests' process.
        with patch("psev.app.operations.logs.log_as_json"), patch("signal.signal"):
            outcome = CliRunner().invoke(app, words, catch_exceptions=False)
        assert outcome.exit_code == 0, (words, outcome.output)
        self.output += outcome.output
        if file:
            Path(file).write_bytes(outcome.stdout_bytes)

    def _bash(self, command):
        """The next command gets this one's folder and environment."""
        state = self._scratch / "shell.json"
        save = "import json, os, sys; json.dump([os.getcwd(), dict(os.environ)], open(sys.argv[1], 'w'))"
        script = f"set -o pipefail\n{_CURL}\n{{ {command}\n}} && {shlex.join([sys.executable, '-c', save, str(state)])}"
        done = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert done.returncode == 0, (command, done.stdout)
        self.output += done.stdout
        folder, environment = json.loads(state.read_text())
        os.chdir(folder)
        os.environ.update(environment)

    def _start(self, words, options, when_ready):
        log = self._scratch / f"{words[0]}-{words[1]}.log"
        with log.open("w") as file:
            process = subprocess.Popen([*words, *options.split()], stdout=file, stderr=file)
        self._processes.enter_context(process)
        self._processes.callback(process.terminate)
        deadline = time.monotonic() + 300
        while not (ready := re.search(when_ready, log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, (words, log.read_text())
            time.sleep(0.05)
        if address := ready.groupdict().get("address"):
            self._stand_ins[_SERVED] = address

    def _compare_output(self, text):
        """Each line was printed by the commands above it, whatever the widths of its columns."""
        printed = [line.split() for line in self.output.splitlines()]
        assert [line for line in text.splitlines() if line.split() not in printed] == [], self.output

    def _cohort(self, text):
        assert Workspace().count_cohort(json.loads(text)).patients

    def _settings(self, text):
        (self._scratch / "psev.toml").write_text(text if "[[ehr]]" in text else f'{text}[[ehr]]\npath = "x.csv"\n')
        assert read_settings(self._scratch).ehr

    def _mapping(self, text):
        Path("page.sssom.tsv").write_text(text)
        settings = Path("psev.toml")
        settings.write_text(settings.read_text().replace("files = [", 'files = ["page.sssom.tsv", '))
        workspace = Workspace()
        workspace.recompute()
        code, _, node = text.splitlines()[1].split("\t")
        assert [each.id for each in workspace.code(code).nodes] == [node]

    def _cypher(self, text):
        assert self._neo4j.run(text), text
