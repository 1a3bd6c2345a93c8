import csv
import io

from playwright.sync_api import expect

ANALYST, READER = "analyst-key-of-the-test", "reader-key-of-the-test"


class Tab:
    """A page, with what it logged and asked for."""

    def __init__(self, page):
        self.page, self.site, self.requests, self._errors = page, None, [], []
        self.refusals = set()
        """The statuses that a test provokes. Chromium itself logs each such reply as an error."""
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self._errors.append(str(error)))
        page.on("console", lambda said: said.type == "error" and self._errors.append(said.text))

    def open(self, site, fragment=""):
        self.site = site
        self.page.goto(site + fragment)
        self.settle()
        return self.page

    def settle(self):
        expect(self.page.locator("main :is(h1, [role=alert])").first).to_be_visible()
        expect(self.page.locator("[aria-busy=true], [role=img]:empty")).to_have_count(0)

    def card(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def download(self, card):
        with self.page.expect_download() as started:
            card.get_by_role("button", name="CSV").first.click()
        return list(csv.DictReader(io.StringIO(started.value.path().read_text(encoding="utf-8"))))

    def errors(self):
        provoked = tuple(
            f"Failed to load resource: the server responded with a status of {each}" for each in self.refusals
        )
        return [text for text in self._errors if not text.startswith(provoked)]

    def foreign_requests(self):
        return [url for url in self.requests if not url.startswith((self.site, "data:", "blob:"))]
