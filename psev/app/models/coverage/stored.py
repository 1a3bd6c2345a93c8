"""What the mapping reached and what it lost, with every small count hidden before it is stored."""

from dataclasses import dataclass
from pathlib import Path

from psev.app.queries.results import Documented
from psev.app.storage.files import read_json
from psev.core.privacy import rounded_count, shown_share

FILE = "coverage.json"


@dataclass
class Share(Documented):
    """Counts are rounded up to a multiple of 5, and null where they or their remainder would be small."""

    total: int | None
    mapped: int | None
    share: float | None
    text: str
    """The share in words, which there always are."""

    @classmethod
    def of(cls, mapped: int, total: int, least: int) -> "Share":
        if 0 < total < least:
            return cls(None, None, None, "too few to show")
        whole = rounded_count(total, least)
        if 0 < mapped < least or 0 < total - mapped < least or not total:
            return cls(whole, None, None, shown_share(mapped, total, least))
        part = rounded_count(mapped, least)
        return cls(whole, part, round(part / whole, 3), shown_share(part, whole, 1))


@dataclass
class Reach(Documented):
    """Rows are diagnoses, drugs and abnormal results. A patient is mapped if any of their rows is."""

    system: str | None
    """Null for all systems together."""
    route: str | None
    """Null for all routes together. A code with several links counts for each one's route."""
    rows: Share
    codes: Share
    patients: Share


@dataclass
class SeenCode(Documented):
    code: str
    outcome: str | None
    """For a lab test: `high`, `low` or `abnormal`."""
    description: str | None
    rows: int
    patients: int


@dataclass
class Loss(Documented):
    file: str
    what: str
    count: int | None
    """Null if it is below `min_patients`."""


@dataclass
class StoredCoverage:
    reach: list[Reach]
    unmapped: list[SeenCode]
    mapped: list[SeenCode]
    unjudged: list[SeenCode]
    """Measurements with no range or flag, which count towards no share."""
    left_out: list[Loss]
    advice: list[str]

    @classmethod
    def open(cls, path: Path) -> "StoredCoverage":
        stored = read_json(path)
        return cls(
            [
                Reach(**each | {of: Share(**each[of]) for of in ("rows", "codes", "patients")})
                for each in stored["reach"]
            ],
            [SeenCode(**each) for each in stored["unmapped"]],
            [SeenCode(**each) for each in stored["mapped"]],
            [SeenCode(**each) for each in stored["unjudged"]],
            [Loss(**each) for each in stored["left_out"]],
            stored["advice"],
        )
