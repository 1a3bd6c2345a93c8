"""The OpenAPI schema and its page, which loads nothing from the internet."""

import html
from contextlib import suppress
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse

from psev.api.access import STATIC_URL
from psev.api.etags import is_tagged
from psev.api.problems import MEDIA_TYPE
from psev.core.errors import PsevError

_DESCRIPTION = (
    "Health records embedded in a biomedical knowledge graph. "
    "Vectors are aggregates, not anonymised data. Results are for research, not care."
)
# The link that `psev serve` prints has the key after a #, which no browser sends or logs.
_TAKE_KEY_FROM_LINK = """
    onComplete() {
        const key = new URLSearchParams(location.hash.slice(1)).get("key") || sessionStorage.getItem("key");
        if (!key) return;
        ui.preauthorizeApiKey("key", key);
        sessionStorage.setItem("key", key);
        history.replaceState(null, "", location.pathname);
    },
    presets: ["""


def add_docs(app: FastAPI) -> None:
    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        page = get_swagger_ui_html(
            openapi_url="openapi.json",
            title="psev",
            swagger_js_url=f".{STATIC_URL}/swagger-ui-bundle.js",
            swagger_css_url=f".{STATIC_URL}/swagger-ui.css",
            swagger_favicon_url=f".{STATIC_URL}/favicon.png",
            swagger_ui_parameters={"deepLinking": False, "validatorUrl": None, "tryItOutEnabled": True},
        )
        return HTMLResponse(bytes(page.body).decode().replace("presets: [", _TAKE_KEY_FROM_LINK))

    generate = app.openapi

    def openapi() -> dict[str, Any]:
        schema = generate()
        schema["security"] = [{}, {"key": []}]
        schema["info"]["description"] = _DESCRIPTION
        with suppress(PsevError):
            if notice := app.state.workspace.run.notice:
                schema["info"]["description"] += f"\n\n**{html.escape(notice)}**"
        for path, operations in schema["paths"].items():
            for method, operation in operations.items():
                for status, response in operation["responses"].items():
                    if status[0] in "45":
                        response["content"] = {MEDIA_TYPE: response["content"].popitem()[1]}
                if is_tagged(method.upper(), path):
                    operation["responses"]["304"] = {"description": "The reply has the ETag in `If-None-Match`"}
        return schema

    app.openapi = openapi  # type: ignore[method-assign]
