import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.interfaces.commands import PSEV, serving

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def test_the_docs_page_takes_the_key_and_loads_nothing_from_elsewhere(clinic):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with serving(*PSEV, "serve", cwd=clinic.path) as (client, key), sync_playwright() as playwright:
        page, requested = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page(), []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{client.base_url}/docs#key={key}")
        page.wait_for_function("!location.hash")
        page.reload()
        page.get_by_text("/v1/runs", exact=True).first.click()
        with page.expect_response("**/v1/runs*") as answer:
            page.get_by_role("button", name="Execute").click()
        assert answer.value.json()["total"] == 1
    assert [url for url in requested if not url.startswith((str(client.base_url), "data:")) or key in url] == []
