"""Plotly's JavaScript, from the installed package, and the policy under which a page may run it."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from pathlib import Path


def plotly_script() -> Path:
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def hash_source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def content_policy(*, scripts: str, styles: str, more: str = "") -> str:
    """Pictures of `data:` and `blob:` are what Plotly's download button makes."""
    cleared = f"'unsafe-hashes' {hash_source('')}"  # A colour bar sets style="".
    allowed = (
        f"script-src {scripts}; style-src {styles} {_plotly_styles()}; style-src-attr {cleared}; img-src data: blob:"
    )
    return f"default-src 'none'; {allowed}; base-uri 'none'; form-action 'none'; {more}".strip("; ")


@cache
def _plotly_styles() -> str:
    """It adds an empty style sheet, which it then fills, and any that its bundle holds whole."""
    whole = re.findall(r'"style"\);[^`]{0,120}\.textContent=`([^`]*)`', plotly_script().read_text(encoding="utf-8"))
    return " ".join(map(hash_source, ["", *whole]))
