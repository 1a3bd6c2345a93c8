"""The README and the manual, and their fenced blocks."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md"))]

_HEADING_OR_BLOCK = re.compile(r"^#+ ([^\n]*)|^ *(```|~~~)([^\n]*)\n(.*?)^ *\2", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    heading: str
    language: str
    text: str


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def headings_of(page):
    return [found[1] for found in _HEADING_OR_BLOCK.finditer(text_of(page)) if found[1]]


def blocks_of(page):
    blocks, heading = [], ""
    for found in _HEADING_OR_BLOCK.finditer(text_of(page)):
        if found[1]:
            heading = found[1]
        else:
            blocks.append(Block(heading, found[3], found[4]))
    return blocks


def is_a_benchmark(name):
    return (ROOT / f"benchmarks/{name}/__main__.py").exists() or "__main__" in text_of(f"benchmarks/{name}.py")


def spans_of(page):
    """The code that stands within sentences and tables."""
    return re.findall(r"`([^`]+)`", _HEADING_OR_BLOCK.sub("", text_of(page)))
