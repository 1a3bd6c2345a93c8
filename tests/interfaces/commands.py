import re
import subprocess
import sys
from contextlib import contextmanager

import httpx

PSEV = (sys.executable, "-m", "psev")


def psev(*arguments, cwd=None):
    return subprocess.run([*PSEV, *map(str, arguments)], cwd=cwd, capture_output=True, text=True)


@contextmanager
def serving(*command, cwd=None):
    """Runs a command that ends by serving. Gives a client, and the key in the link that it printed."""
    arguments = [*map(str, command), "--port", "0"]
    with subprocess.Popen(arguments, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            while not (link := re.search(r"(http://[^/\s]+)/(?:#key=(\S+))?", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            with httpx.Client(base_url=link[1], timeout=60, trust_env=False) as client:
                yield client, link[2]
        finally:
            process.terminate()
