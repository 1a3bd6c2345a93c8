"""Notes and definitions can name a file, and a file can be named after a ward or a patient."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from psev.core.sections import Section


def hide_files(body: list[Element], *naming: object) -> None:
    """Of every file that some settings or cohorts name, by its path or its name."""
    names = {text for each in naming for path in _paths(each) if path.suffix for text in (str(path), path.name)}
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    for element in (element for part in body for element in part.iter() if names):
        element.text, element.tail = (re.sub(pattern, "a file", text or "") for text in (element.text, element.tail))


def _paths(part: object) -> Iterator[Path]:
    part = vars(part) if isinstance(part, Section) else part
    if isinstance(part, str | Path) and Path(part).is_absolute():
        yield Path(part)
    elif isinstance(part, dict | list):
        for each in part.values() if isinstance(part, dict) else part:
            yield from _paths(each)
