import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from psev import Workspace
from psev.api.access import Access
from psev.api.server import create_app
from psev.app.demo import write_demo
from tests.explorer.tab import ANALYST, READER, Tab
from tests.interfaces.test_docs_page import QUIET

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    write_demo("example", folder)
    workspace = Workspace(folder)
    workspace.build()
    workspace.evaluate(only=["disease-genes"])
    return workspace


@contextmanager
def served(workspace, **access):
    server = uvicorn.Server(uvicorn.Config(create_app(workspace, Access(ANALYST, **access)), log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="package")
def example_site(example):
    with served(example) as address:
        yield address


@pytest.fixture(scope="package")
def clinic_site(clinic):
    with served(clinic) as address:
        yield address


@pytest.fixture
def locked_site(clinic):
    with served(clinic, reader_key=READER) as address:
        yield address


# Playwright holds an event loop while it runs, so it must not outlive a module.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def tab(browser):
    """Whatever a test does, the page may log no error and ask no other host for anything."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        opened = Tab(context.new_page())
        yield opened
        assert opened.errors() == []
        assert opened.foreign_requests() == []
