import asyncio
import gc
import json
import logging
import os
import re
import threading
import time
import weakref

import httpx
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from prometheus_client.parser import text_string_to_metric_families
from schemathesis.specs.openapi import checks

from psev import Workspace
from psev.api.access import Access
from psev.api.limits import Limits
from psev.api.server import create_app
from psev.app.operations.logs import JsonLines
from tests.operations.edits import add_patients
from tests.operations.planted import write_planted
from tests.operations.routes import ANALYST, EXAMPLE, calls, client_of

EXAMPLES = int(os.environ.get("PSEV_TEST_EXAMPLES", 10))
COHORT = {"cohort": {"has": "ICD10CM:A00*"}}


def test_a_stored_result_is_not_sent_again_until_it_changes(own_clinic):
    client, url = client_of(own_clinic), "/v1/psev/DOID:2"
    tag = client.get(url).headers["etag"]
    again = client.get(url, headers={"If-None-Match": f'"other", W/{tag}'})
    assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", tag)
    assert client.get(f"{url}?limit=1", headers={"If-None-Match": tag}).status_code == 200
    add_patients(own_clinic, "B00")
    own_clinic.recompute()
    assert client.get(url, headers={"If-None-Match": tag}).status_code == 200
    for reply in (client.post("/v1/cohorts/psev", json=COHORT, headers=ANALYST), client.get("/v1/psev/nothing")):
        assert (reply.headers["cache-control"], "etag" in reply.headers) == ("no-store", False)


def test_the_tag_of_the_evaluation_changes_within_a_run(own_clinic):
    client = client_of(own_clinic)
    own_clinic.evaluate(only=["disease-genes"])
    first = client.get("/v1/evaluation")
    own_clinic.evaluate(only=["first-neighbours"])
    second = client.get("/v1/evaluation", headers={"If-None-Match": first.headers["etag"]})
    assert (second.status_code, second.json()["run"]) == (200, first.json()["run"])


def test_bodies_and_heavy_queries_are_limited_and_light_ones_go_on(clinic):
    release, running = threading.Event(), []

    class Slow(Workspace):
        def count_cohort(self, *arguments, **options):
            running.append(1)
            release.wait(30)
            return super().count_cohort(*arguments, **options)

    app = create_app(
        Slow(clinic.path), Access("analyst"), Limits(heavy=1, waiting=1, body_bytes=1000, body_seconds=0.2)
    )

    async def chunks(count, pause):
        for _ in range(count):
            yield b" " * 100
            await asyncio.sleep(pause)

    async def ask():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as client:

            def post(headers=ANALYST, **body):
                return client.post("/v1/cohorts/count", headers=headers, **body)

            assert (await post(content=b" " * 1001)).status_code == 413
            assert (await post(content=chunks(11, 0))).status_code == 413
            assert (await post(content=chunks(2, 1))).status_code == 408
            assert (await post({}, content=chunks(2, 1))).status_code == 401
            admitted = [asyncio.create_task(post(json=COHORT)) for _ in range(2)]
            while not running:
                await asyncio.sleep(0.01)
            refused = await post(json=COHORT)
            assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
            assert (await client.get("/v1/psev/DOID:1")).status_code == 200
            assert "psev_heavy_requests 2.0" in (await client.get("/metrics")).text
            assert len(running) == 1
            release.set()
            assert [(await each).status_code for each in admitted] == [200, 200]

    asyncio.run(ask())


def test_a_recompute_is_started_and_followed_over_rest(own_clinic):
    client = client_of(own_clinic)
    client.headers.update(ANALYST)
    assert client.get("/v1/runs/recompute").json()["state"] == "never"
    add_patients(own_clinic, "B00")
    started, stages = client.post("/v1/runs"), set()
    assert (started.status_code, client.post("/v1/runs").status_code) == (202, 409)
    while (status := client.get(started.headers["location"]).json())["state"] == "running":
        stages.add(status["stage"])
        time.sleep(0.01)
    assert (status["state"], status["run"]) == ("built", client.get("/readyz").json()["run"])
    assert len(stages) > 1
    families = text_string_to_metric_families(client.get("/metrics").text)
    metrics = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert metrics["psev_run_info", status["run"]] == metrics["psev_recompute_state", "built"] == 1
    assert time.time() - 60 < metrics["psev_recompute_last_success_timestamp_seconds",] < time.time()
    with own_clinic.layout.changing():
        assert client.post("/v1/runs").status_code == 409


def test_no_route_keeps_a_run_once_another_is_current(own_clinic):
    client = client_of(own_clinic)
    for call in calls(client):
        if call.url != "/v1/runs":
            call.send(client, ANALYST)
    first = weakref.ref(own_clinic.run)
    own_clinic.build()
    gc.collect()
    assert first() is None


def test_a_fault_is_logged_without_its_text():
    try:
        raise KeyError("secret".upper())
    except KeyError as error:
        record = logging.LogRecord("uvicorn.error", logging.ERROR, "", 0, "Fault", (), (KeyError, error, None))
    line = JsonLines().format(record)
    assert (json.loads(line)["exception"], __file__ in line, "SECRET" in line) == ("KeyError", True, False)


def test_schemathesis_finds_no_fault_and_no_reply_outside_the_schema(tmp_path):
    workspace = Workspace(tmp_path)
    write_planted(tmp_path)
    workspace.build(), workspace.build(), workspace.evaluate(only=["disease-genes", "clusters"])
    app = create_app(workspace, Access("analyst", hosts=("testserver",)))
    schema = schemathesis.openapi.from_asgi("/openapi.json", app)
    conformance = checks.status_code_conformance, checks.content_type_conformance, checks.response_schema_conformance

    def check(case):
        case.call_and_validate(headers=ANALYST, checks=[schemathesis.checks.not_a_server_error, *conformance])

    # Drawn ids are nearly all unknown, so each route also gets a call that it can answer.
    for call in calls(client_of(workspace), **EXAMPLE):
        operation = schema[call.pattern][call.method]
        path = {name: EXAMPLE[name] for name in re.findall(r"{(\w+)}", call.pattern)}
        check(operation.Case(path_parameters=path, query=call.params, **({"body": call.body} if call.body else {})))
        drawn = settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        valid, invalid = (operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)
        drawn(given(valid | invalid)(check))()
