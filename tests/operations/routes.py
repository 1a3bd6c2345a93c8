"""Requests for every route, made from the OpenAPI schema, so that a new route is tested without being listed."""

from typing import NamedTuple
from urllib.parse import quote

from fastapi.testclient import TestClient

from psev.api.access import Access
from psev.api.server import create_app

OPEN = ("/healthz", "/readyz")
ANALYST = {"Authorization": "Bearer analyst"}
# By the name of a parameter or of a body's field. Others take the schema's first example, or a node.
_CLINIC = {
    "id": "DOID:1",
    "source": "DOID:1",
    "target": "GEN2",
    "code": "ICD10CM:A00",
    "cohort": {"has": "ICD10CM:A00*"},
    "events": [{"code": "ICD10CM:A00.1"}],
}
EXAMPLE = {
    "id": "DOID:9352",
    "source": "DOID:9352",
    "target": "FTO",
    "code": "ICD10CM:E11.9",
    "name": "planted",
    "cohort": {"has": "ICD10CM:E11*"},
    "events": [{"code": "ICD10CM:E11.9"}],
}


class Call(NamedTuple):
    method: str
    pattern: str
    url: str
    params: dict
    body: object

    @property
    def is_analysts(self):
        return self.method == "POST" or self.pattern.startswith("/v1/runs")

    def send(self, client, headers=None):
        return client.request(self.method, self.url, params=self.params, json=self.body, headers=headers)


def client_of(workspace, **access):
    return TestClient(create_app(workspace, Access("analyst", **access)), base_url="http://127.0.0.1:8000")


def calls(client, **values):
    """One call of each operation, with what it requires, and with whichever parameters `values` names."""
    schema = client.get("/openapi.json").json()

    def value_of(name, described):
        return (_CLINIC | values).get(name) or next(iter(described.get("examples", [])), "DOID:1")

    for pattern, operations in schema["paths"].items():
        for method, operation in operations.items():
            given = {"path": {}, "query": {}}
            for each in operation.get("parameters", []):
                if each["required"] or each["name"] in values:
                    given[each["in"]][each["name"]] = value_of(each["name"], each["schema"])
            body = None
            if content := operation.get("requestBody", {}).get("content"):
                name = content["application/json"]["schema"].get("$ref", "").rpartition("/")[2]
                model = schema["components"]["schemas"].get(name, {})
                body = {field: value_of(field, model["properties"][field]) for field in model.get("required", [])}
            url = pattern.format(**{name: quote(str(value)) for name, value in given["path"].items()})
            yield Call(method.upper(), pattern, url, given["query"], body)
