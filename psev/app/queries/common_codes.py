"""The codes that enough patients have, by their words. It is what a cohort can be made of."""

from dataclasses import dataclass

from psev.app.queries.lookup import tidy
from psev.app.queries.results import Documented, Page, page
from psev.app.storage.run import Run
from psev.core.limits import DEFAULT_LIMIT


@dataclass
class CommonCode(Documented):
    code: str
    description: str | None
    is_measurement: bool


@dataclass
class CommonCodes(Page):
    items: list[CommonCode]


def common_codes(
    run: Run, q: str = "", *, measurements: bool = False, limit: int = DEFAULT_LIMIT, offset: int = 0
) -> CommonCodes:
    """Those whose code and description hold every word, the commonest first."""
    words, found = tidy(q).casefold().split(), {}
    for seen in sorted([*run.coverage.mapped, *run.coverage.unmapped], key=lambda each: (-each.patients, each.code)):
        text = f"{seen.code} {seen.description or ''}".casefold()
        if (seen.outcome or not measurements) and all(word in text for word in words):
            found[seen.code] = CommonCode(seen.code, seen.description, bool(seen.outcome))
    return CommonCodes(run.id, run.notice, len(found), list(found.values())[page(limit, offset)])
