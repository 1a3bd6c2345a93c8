import socket
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Handler(BaseHTTPRequestHandler):
    """Each path has a list of replies, of which the last repeats: bytes, a status, or "cut" for half a file."""

    def do_GET(self):
        self.server.asked.append(self.path)
        replies = self.server.replies[self.path]
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        body = reply if isinstance(reply, bytes) else b"half"
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Length", str(len(body) * (2 if reply == "cut" else 1)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def mirror(monkeypatch):
    """Every download in these tests goes to this server."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.replies = [], defaultdict(lambda: [404])
        monkeypatch.setenv("PSEV_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("psev.loaders.downloads.downloader.RETRY_WAITS", (0, 0))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def no_network(mirror, monkeypatch):
    """A port of our own that refuses connections."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PSEV_MIRROR", f"http://user:secret@127.0.0.1:{closed.getsockname()[1]}")
        yield
