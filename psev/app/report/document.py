"""The file around a report: its style, its scripts and its policy."""

from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element

from psev.app.figures.script import content_policy, hash_source, plotly_script
from psev.app.report.markup import STYLE, tag, written


def document(title: str, body: Iterable[Element]) -> str:
    """Its policy allows no request, so opening it tells nobody anything."""
    files = (STYLE, plotly_script(), Path(__file__).with_name("draw.js"))
    style, *scripts = (path.read_text(encoding="utf-8") for path in files)
    policy = content_policy(scripts=" ".join(map(hash_source, scripts)), styles=hash_source(style))
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", style),
    )
    content = tag("body", tag("main", *body), *(tag("script", script) for script in scripts))
    # What a kind of table's columns mean is spelt out under the first of that kind.
    for key in {"".join(each.itertext()): each for each in reversed(list(content.iter("details")))}.values():
        key.set("open", "")
    return "<!doctype html>\n" + written(tag("html", tag("head", *head), content, lang="en"))
