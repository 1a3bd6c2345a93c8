"""Cypher as text, for the few places that cannot take a parameter."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from importlib.resources import files

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_NEEDS_ESCAPE = re.compile(r"[\\'\x00-\x1f]")


@cache
def _template(name: str) -> str:
    return (files("psev.cypher") / "queries" / f"{name}.cypher").read_text(encoding="utf-8")


def query(name: str, /, **names: str | Sequence[str]) -> str:
    """A query file, with each `<placeholder>` replaced by a quoted label or type, or several."""

    def filled(placeholder: re.Match[str]) -> str:
        given = names[placeholder[1]]
        return "|".join(map(quoted_name, [given] if isinstance(given, str) else given))

    return re.sub(r"`<(\w+)>`", filled, _template(name))


@lru_cache(maxsize=1024)
def quoted_name(name: str) -> str:
    if _PLAIN_NAME.fullmatch(name):
        return name
    # Cypher decodes \u0060 before it looks for backticks, so a backslash must not stay as it is.
    return "`" + name.replace("\\", "\\u005C").replace("`", "``") + "`"


def quoted_text(text: str) -> str:
    def escaped(character: re.Match[str]) -> str:
        return f"\\{character[0]}" if character[0] in "\\'" else f"\\u{ord(character[0]):04X}"

    return f"'{_NEEDS_ESCAPE.sub(escaped, text)}'"


def path_query(nodes: Sequence[tuple[str, str]], steps: Iterable[Iterable[str]]) -> str:
    """The query that draws one path, from each node's id and type and each step's edge types."""
    first, *others = (f"(:{quoted_name(type)} {{curie: {quoted_text(id)}}})" for id, type in nodes)
    pattern = "".join(
        f"-[:{'|'.join(map(quoted_name, types))}]-{node}" for types, node in zip(steps, others, strict=True)
    )
    return f"MATCH path = {first}{pattern} RETURN path"


def all_of(queries: Iterable[str]) -> str:
    return "\nUNION ".join(queries)
