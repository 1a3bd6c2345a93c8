import httpx
import pyarrow.parquet as pq

from benchmarks.load import served
from psev import Workspace
from tests.interfaces.commands import psev
from tests.operations.planted import PLANTED, write_planted
from tests.operations.routes import ANALYST, EXAMPLE, calls


def test_planted_ids_and_rare_codes_are_in_no_reply_log_report_or_shared_file(tmp_path):
    people, workspace = write_planted(tmp_path), Workspace(tmp_path)
    said = {"recompute": psev("recompute", cwd=tmp_path).stderr, "build": str(workspace.build())}
    said["evaluate"] = workspace.evaluate(only=["disease-genes", "clusters"]).to_json().decode()
    assert len(workspace.run.records.of_code["ICD10CM:Q87.40"]) == 1

    with (
        served(tmp_path, "--access-log") as server,
        httpx.Client(
            base_url=f"http://127.0.0.1:{server.port}", headers=ANALYST, timeout=60, trust_env=False
        ) as client,
    ):
        cohorts = {"people": people[:900]}, {"people": people[:3]}, {"people": [people[0], 1.5]}, {"has": "ICD10CM:Q*"}
        answered = set()
        for number, cohort in enumerate(cohorts):
            for call in calls(client, **EXAMPLE | {"cohort": cohort, "limit": 1000}):
                if call.url != "/v1/runs" or number == 0:
                    reply = call.send(client)
                    assert reply.status_code < 500, reply.text
                    said[number, *call[:2]] = reply.text
                    answered |= {call.pattern} if reply.is_success else set()
        assert {"/v1/cohorts/psev", "/v1/coverage", "/v1/runs/compare", "/metrics"} < answered
        # A client's own words may come back to that client, but must reach no log or metric.
        client.get(f"/v1/psev/{people[0]}?type=Q87.40"), client.get(f"/{people[0]}")
        client.post("/v1/signatures", json={"events": [{"code": "ICD10CM:Q87.40"}], people[0]: 1})
        client.post("/v1/cohorts/psev", content=people[0], headers={"Content-Type": "application/json"})
        said["metrics"] = client.get("/metrics").text
    said["log"] = (tmp_path / "server.log").read_text()
    assert '"route": "/v1/cohorts/psev", "status": 200' in said["log"]

    for file in filter(lambda path: path.is_file(), workspace.run.folder.rglob("*")):
        if "private" not in file.relative_to(workspace.run.folder).parts:
            is_packed = file.suffix == ".parquet"
            said[file] = str(pq.read_table(file).to_pydict()) if is_packed else file.read_bytes().decode("latin-1")
    assert [place for place, text in said.items() if PLANTED.search(text)] == []
