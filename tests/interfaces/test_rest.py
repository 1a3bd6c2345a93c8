import csv
import io
from urllib.parse import quote

import numpy as np
import pytest

from psev import Workspace
from psev.api.access import Access
from psev.core.errors import InputError
from tests.clinic import NODES
from tests.operations.routes import OPEN, calls, client_of


@pytest.fixture
def client(clinic):
    return client_of(clinic)


@pytest.mark.parametrize(
    ("url", "method", "arguments", "options"),
    [
        (
            "psev/DOID:1?type=Gene&known=false&limit=3&offset=1",
            "rank",
            ["DOID:1"],
            {"type": "Gene", "known": False, "limit": 3, "offset": 1},
        ),
        ("psev/beta disease?score=value", "rank", ["DOID:2"], {"score": "value"}),
        ("psev/A00.1/vector?score=z", "vector", ["DOID:1"], {"score": "z"}),
        ("similar/DOID:1?space=psev&type=all", "similar", ["DOID:1"], {"type": "all"}),
        (
            "paths?source=DOID:1&target=GEN2&direct=false&exclude=AeG&exclude=CbG",
            "paths",
            ["DOID:1", "GEN2"],
            {"direct": False, "exclude": ["AeG", "CbG"]},
        ),
        (
            "explain?source=DOID:1&target=GEN9&method=paper&paths=1",
            "explain",
            ["DOID:1", "GEN9"],
            {"method": "paper", "paths": 1},
        ),
        (f"nodes/{quote(NODES['Pathway::WP3'])}", "node", ["WIKIPATHWAYS:WP3"], {}),
        ("nodes/DOID:1/edges?type=DaG", "edges", ["DOID:1"], {"type": "DaG"}),
        ("nodes?q=gen&type=Gene", "nodes", ["gen"], {"type": "Gene"}),
        ("entry-points?type=Compound", "entry_points", [], {"type": "Compound"}),
        ("codes/ICD10CM:I509", "code", ["I50.9"], {}),
    ],
)
def test_a_reply_is_the_python_result(client, clinic, url, method, arguments, options):
    result = getattr(clinic, method)(*arguments, **options)
    assert client.get(f"/v1/{url}").content == result.to_json()
    assert len(result.to_pandas()) == len(result.rows())


def test_a_vector_comes_as_json_csv_or_npy(client):
    url = "/v1/psev/DOID:1/vector"
    vector = client.get(url).json()
    assert np.load(io.BytesIO(client.get(url + "?format=npy").content)).tolist() == vector["values"]
    rows = csv.DictReader(io.StringIO(client.get(url + "?format=csv").text))
    assert [(row["id"], float(row["value"])) for row in rows] == list(zip(vector["ids"], vector["values"], strict=True))


@pytest.mark.parametrize(
    ("url", "status", "detail"),
    [
        ("/v1/psev/alpha diseese", 404, "Closest matches: alpha disease"),
        ("/v1/psev/GEN1", 404, "has no PSEV"),
        ("/v1/nodes/twin", 400, "names 2 nodes"),
        ("/v1/codes/X:1", 404, "SSSOM"),
        ("/v1/psev/DOID:1?limit=25001", 422, "limit"),
        ("/v1/psev/DOID:1?offset=99999999999999999999", 422, "offset"),
        ("/v1/paths?source=DOID:1", 422, "target"),
        ("/v1/paths?source=DOID:1&target=GEN1&exclude=XyZ", 422, "The types are"),
        ("/v1/nodes?q=" + "x" * 501, 422, "500 characters"),
        ("/v1/psev/DOID:1?typ=Gene", 422, "Did you mean 'type'"),
        ("/v1/psev/DOID:1?type=Gene&type=Compound", 422, "several times"),
        ("/v1/nothing", 404, "/docs"),
    ],
)
def test_errors_are_problem_details(client, url, status, detail):
    response = client.get(url)
    assert response.headers["content-type"] == "application/problem+json"
    assert response.status_code == response.json()["status"] == status
    assert detail in response.json()["detail"]


def test_without_a_run_the_server_is_alive_but_not_ready(tmp_path):
    client = client_of(Workspace(tmp_path))
    assert [client.get(url).status_code for url in ("/healthz", "/readyz", "/v1/psev/x")] == [200, 503, 503]
    assert str(tmp_path) not in client.get("/readyz").text


@pytest.mark.parametrize(
    ("reader_key", "sent", "reading", "analysing"),
    [
        (None, None, "let in", 401),
        (None, "wrong", "let in", 401),
        (None, "analyst", "let in", "let in"),
        ("reader", None, 401, 401),
        ("reader", "wrong", 401, 401),
        ("reader", "reader", "let in", 403),
        ("reader", "analyst", "let in", "let in"),
    ],
)
def test_every_route_asks_for_its_key(own_clinic, reader_key, sent, reading, analysing):
    client = client_of(own_clinic, reader_key=reader_key)
    headers = {"Authorization": f"Bearer {sent}"} if sent else {}
    found, expected = {}, {}
    for call in calls(client):
        status = call.send(client, headers).status_code
        # The clinic is too small for some models, whose routes answer 404.
        found[call[:2]] = status if status in (401, 403) or status >= 500 else "let in"
        expected[call[:2]] = "let in" if call.pattern in OPEN else analysing if call.is_analysts else reading
    assert found == expected
    assert {("GET", "/v1/runs"), ("GET", "/v1/psev/{id}"), ("GET", "/metrics")} < set(found)


def test_only_the_servers_own_names_pass_the_host_check(clinic):
    client = client_of(clinic, hosts=("psev.example",))
    hosts = {"localhost:1": 200, "[::1]:1": 200, "PSEV.example": 200, "localhost.evil.example": 400, "[": 400, "": 400}
    assert {host: client.get("/healthz", headers={"Host": host}).status_code for host in hosts} == hosts


def test_no_other_origin_is_allowed_unless_named(clinic, client):
    origin = {"Origin": "https://app.example"}
    assert "access-control-allow-origin" not in client.get("/v1/nodes", headers=origin).headers
    named = client_of(clinic, reader_key="reader", origins=("https://app.example/",))
    preflight = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "authorization"}
    assert (
        named.options("/v1/nodes", headers=origin | preflight).headers["access-control-allow-origin"]
        == origin["Origin"]
    )


@pytest.mark.parametrize("access", [{"listens_on": "0.0.0.0"}, {"listens_on": ""}, {"reader_key": "analyst"}])
def test_an_unsafe_server_does_not_start(access):
    with pytest.raises(InputError, match="PSEV_READER_KEY"):
        Access("analyst", **access)


def test_metrics_hold_route_patterns_and_nothing_that_was_asked(client):
    client.get("/v1/psev/alpha disease"), client.get("/SECRET")
    text = client.get("/metrics").text
    assert 'psev_request_seconds_count{route="/v1/psev/{id:path}",status="200"} 1.0' in text
    assert "alpha" not in text
    assert "SECRET" not in text


def test_the_docs_page_needs_no_network(clinic):
    client = client_of(clinic, reader_key="reader")
    assert "://" not in client.get("/").text
    assert client.get("/static/swagger-ui-bundle.js").status_code == 200
