"""What a patient snapshot knows about codes, and which of that may leave it."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from psev.app.storage import files
from psev.core.codebook import CodeBook, CodeBooks
from psev.core.privacy import rounded_count
from psev.core.store import CommonCode


@dataclass(frozen=True)
class SnapshotCodes:
    books: CodeBooks
    patients: dict[str, int]
    """How many people have each code."""
    events: dict[tuple[str, str], int]
    """How many rows have each code and outcome."""
    min_patients: int
    """The threshold at the load, which chose the codes for the graph store."""

    @cached_property
    def whole(self) -> CodeBook:
        return self.books.public | self.books.private

    def common(self) -> dict[str, CommonCode]:
        """The linked codes that the graph store may hold."""
        return {
            code: CommonCode(self.whole.descriptions.get(code), rounded_count(patients, self.min_patients), links)
            for code, patients in sorted(self.patients.items())
            if patients >= self.min_patients and (links := tuple(sorted(self.whole.links_of(code))))
        }

    def edited_in(self, stored: dict[str, CommonCode]) -> "SnapshotCodes":
        """With the links that somebody added or deleted in the graph store."""
        loaded = {code: common.links for code, common in self.common().items()}
        now = dict.fromkeys(loaded, ()) | {code: common.links for code, common in stored.items()}
        edits = {code: links for code, links in now.items() if links != loaded.get(code)}
        public, private = self.books
        # An edit is to one code. Those that took its links as their parent's keep them.
        heirs = {code: self.whole.links_of(code) for code in self.patients if edits and code not in self.whole.links}
        books = CodeBooks(public | CodeBook(edits), CodeBook(heirs) | private | CodeBook(edits))
        return replace(self, books=books)

    def showable(self, min_patients: int) -> CodeBook:
        """The public book, and the private one's entries for common codes."""
        public, private = self.books
        common = {code for code, patients in self.patients.items() if patients >= min_patients}
        return public | CodeBook(
            {code: links for code, links in private.links.items() if code in common},
            {code: text for code, text in private.descriptions.items() if code in common},
        )

    def save(self, folder: Path) -> None:
        folder.mkdir()
        for name, book in self.books._asdict().items():
            files.write_codebook(folder / name, book)
        counts = {"min_patients": self.min_patients, "patients": self.patients, "events": list(self.events.items())}
        files.write_json(folder / "counts.json", counts)

    @classmethod
    def open(cls, folder: Path) -> "SnapshotCodes":
        books = CodeBooks(*(files.read_codebook(folder / name) for name in CodeBooks._fields))
        counts = files.read_json(folder / "counts.json")
        events = {(code, outcome): rows for (code, outcome), rows in counts["events"]}
        return cls(books, counts["patients"], events, counts["min_patients"])
