"""Recomputes in processes of their own, so that a server or a schedule keeps none of their memory and outlives them."""

import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path

from psev.app.storage.layout import Layout
from psev.app.storage.status import RecomputeStatus, read_status
from psev.core.errors import BusyError, StoreError

_starting = threading.Lock()


class Exit(IntEnum):
    """How `psev recompute` ends. 2 is for a mistyped command."""

    CURRENT = 0
    FAILED = 1
    BUSY = 3
    REFUSED = 4
    STORE = 5


def spawn(workspace: Path, options: Sequence[str] = ()) -> "subprocess.Popen[bytes]":
    # With -P, a folder called psev in the current one is not taken for the package.
    command = [sys.executable, "-P", "-m", "psev", "recompute", "--workspace", str(workspace), *options]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL)


def start_recompute(layout: Layout) -> RecomputeStatus:
    """Returns as soon as it has the workspace to itself."""
    with _starting:
        before = read_status(layout)
        if before.state == "running":
            raise BusyError("A recompute is running.", "Let it end.")
        child = spawn(layout.workspace)
        threading.Thread(target=child.wait, daemon=True).start()
        while True:
            code, status = child.returncode, read_status(layout)
            if code == Exit.BUSY:
                raise BusyError("Another load, build or recompute is running.", "Let it end.")
            if status.started != before.started:
                return status
            if code is not None:
                raise StoreError("The recompute could not start.", "The server's log says why.")
            time.sleep(0.05)
