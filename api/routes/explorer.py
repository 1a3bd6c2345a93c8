"""The explorer's files. They hold nothing of a run, which the page asks the REST API for."""

from pathlib import Path

import orjson
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.staticfiles import StaticFiles

from psev.app.figures.script import content_policy, plotly_script
from psev.app.report.caveats import CAVEATS
from psev.app.report.columns import TABLES
from psev.app.report.markup import STYLE

router = APIRouter(include_in_schema=False)

_FOLDER = Path(__file__).parents[1] / "explorer"
# Named here, since Windows can have its own idea of them, and a module of the wrong type does not run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}
_FILES = {path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*") if path.suffix in (".js", ".css")}
_FILES |= {"page.css": STYLE, "plotly.min.js": plotly_script()}


@router.get("/")
def page(request: Request) -> Response:
    policy = content_policy(scripts="'self'", styles="'self'", more="connect-src 'self'; frame-ancestors 'none'")
    return _file(request, _FOLDER / "index.html", {"Content-Security-Policy": policy})


@router.get("/explorer/words.js")
async def words() -> Response:
    """The columns and their meanings, which reports have too."""
    module = b"export const TABLES = %b, CAVEATS = %b;" % (orjson.dumps(TABLES), orjson.dumps(CAVEATS))
    return Response(module, headers=_HEADERS, media_type=_TYPES[".js"])


@router.get("/explorer/{name:path}")
def file(request: Request, name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    return _file(request, _FILES[name], {})


def _file(request: Request, path: Path, headers: dict[str, str]) -> Response:
    response = StaticFiles().file_response(path, path.stat(), request.scope)
    response.headers.update(_HEADERS | headers | {"Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8"})
    return response
