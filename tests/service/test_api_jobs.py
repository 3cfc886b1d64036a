import base64
import hashlib
import hmac
import threading
from concurrent.futures import ThreadPoolExecutor

from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select

from pincite.store.rows import conversations
from pincite.store.tables import idempotency_keys
from tests.service.cluster import checked, refused
from tests.service.processes import eventually, is_gone
from tests.service.samples import CONTRACT, PAYMENT, WARRANTY


def test_a_question_waits_for_its_document_and_holds_up_no_other(api, gate):
    ready, slow = api.add("ready.txt", CONTRACT), api.upload("slow.txt", gate.hanging)
    waiting = api.ask(PAYMENT, slow["document_id"])
    assert "18 months" in api.result(api.ask(WARRANTY, ready))["answer"]
    assert api.job(waiting, wait=0.1)["status"] == "queued"
    gate.open()
    assert "45 days" in api.result(waiting)["answer"]


def test_the_turns_of_a_conversation_run_in_order(service, api, gate):
    ready, slow = api.add("ready.txt", CONTRACT), api.upload("slow.txt", gate.hanging)
    api.ask(PAYMENT, slow["document_id"], conversation_id="talk")
    second = api.ask(WARRANTY, ready, conversation_id="talk")
    assert api.job(second, wait=0.3)["status"] == "queued"
    gate.open()
    api.result(second)
    with service.database.read() as connection:
        assert [turn.question for turn in conversations.recent(connection, api.tenant, "talk")] == [PAYMENT, WARRANTY]
    assert len(api.get("/v1/jobs?conversation_id=talk").json()["jobs"]) == 2


def test_check_reports_findings(api):
    document = api.add("a.txt", CONTRACT + "\n3.2 Notices go to the address in Section 3.9.\n")
    assert [finding["kind"] for finding in api.result(api.submit("check", document))["findings"]] == [
        "dangling_reference"
    ]


def test_events_stream_live_and_resume_after_any_of_them(api, gate):
    job = api.ask(PAYMENT, api.upload("slow.txt", gate.hanging)["document_id"])
    threading.Timer(0.2, gate.open).start()
    events = list(api.events(job))
    answer = api.result(job)
    assert [number for number, _, _ in events] == list(range(1, len(events) + 1))
    assert "".join(data["text"] for _, kind, data in events if kind == "text") == answer["answer"]
    assert [data for _, kind, data in events if kind == "citation"] == answer["citations"] != []
    assert events[0][1] == "progress" and events[-1][1:] == ("done", api.job(job))
    for seen in range(len(events)):
        assert list(api.events(job, after=seen)) == events[seen:]
    assert api.get(f"/v1/jobs/{job['id']}/events", headers={"Last-Event-ID": str(len(events))}).status_code == 204


def test_cancelling_stops_the_parser_and_is_final(api, gate):
    upload = api.upload("slow.txt", gate.hanging)
    question, parser = api.ask(PAYMENT, upload["document_id"]), gate.await_arrival()
    assert checked(api.post(f"/v1/jobs/{upload['id']}/cancel"), 200)["status"] == "cancelled"
    eventually(lambda: is_gone(parser))
    assert api.job(question, 60)["error"]["code"] == "document_failed"
    assert checked(api.post(f"/v1/jobs/{question['id']}/cancel"), 200)["status"] == "failed"
    assert api.job(upload)["status"] == "cancelled" and len(gate.arrivals()) == 1


def test_a_file_that_crashes_the_parser_fails_after_three_attempts_and_harms_no_other(api, gate):
    bad, good = api.upload("bad.txt", gate.crashing), api.upload("good.txt", CONTRACT)
    failed = api.job(bad, 60)
    assert (failed["status"], failed["error"]["code"], len(gate.arrivals())) == ("failed", "parser_crashed", 3)
    assert api.result(good)["name"] == "good.txt"


def test_an_idempotency_key_gives_one_job(api):
    key = {"Idempotency-Key": "once"}
    body = {"type": "ask", "question": PAYMENT, "document_ids": [api.add("a.txt", CONTRACT)]}
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: api.post("/v1/jobs", json=body, headers=key), range(6)))
    assert len({checked(reply, 202)["id"] for reply in replies}) == 1
    assert sum("idempotent-replayed" in reply.headers for reply in replies) == 5
    assert refused(api.post("/v1/jobs", json=body | {"question": "?"}, headers=key)) == (422, "idempotency_mismatch")


def test_an_upload_in_flight_holds_its_idempotency_key(service, api):
    headers, go_on = {"Idempotency-Key": "upload"}, threading.Event()

    def slow_body():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
        go_on.wait(60)
        yield CONTRACT.encode() + b"\r\n--b--\r\n"

    def is_reserved():
        with service.database.read() as connection:
            return connection.execute(select(idempotency_keys).filter_by(tenant=api.tenant)).first()

    def again(content):
        return api.post("/v1/documents", files={"file": ("a.txt", content)}, headers=headers)

    assert refused(again("")) == (422, "empty_file")  # a refusal leaves the key free
    with ThreadPoolExecutor(1) as pool:
        multipart = headers | {"content-type": "multipart/form-data; boundary=b"}
        first = pool.submit(api.post, "/v1/documents", content=slow_body(), headers=multipart)
        eventually(is_reserved)
        second = again(CONTRACT)
        go_on.set()
    assert refused(second) == (409, "idempotency_in_flight")
    assert checked(again(CONTRACT), 202)["id"] == checked(first.result(), 202)["id"]
    assert refused(again("other text")) == (422, "idempotency_mismatch")


def test_a_full_queue_refuses_only_its_own_tenant(service, api, gate):
    document = api.upload("slow.txt", gate.hanging)["document_id"]
    for _ in range(11):
        api.ask(PAYMENT, document)
    reply = api.post("/v1/jobs", json={"type": "check", "document_ids": [document]})
    assert refused(reply) == (429, "queue_full") and reply.headers["retry-after"]
    assert refused(api.post("/v1/documents", files={"file": ("a.txt", CONTRACT)})) == (429, "queue_full")
    assert service.tenant().add("a.txt", CONTRACT)


def test_bad_requests_are_problems_that_name_the_fault(api):
    ask = {"type": "ask", "question": PAYMENT, "document_ids": [api.add("a.txt", CONTRACT)]}
    for change, expected in [
        ({"type": "guess"}, (422, "invalid_request")),
        ({"document_ids": []}, (422, "invalid_request")),
        ({"documents": []}, (422, "invalid_request")),
        ({"question": " "}, (422, "empty_question")),
        ({"question": "?" * 9000}, (422, "question_too_long")),
        ({"question": "?" * (5 << 20)}, (413, "request_too_large")),
        ({"document_ids": ["doc\x00"]}, (404, "document_not_found")),
    ]:
        assert refused(api.post("/v1/jobs", json=ask | change)) == expected
    assert refused(api.post("/v1/jobs", content="{", headers={"content-type": "application/json"}))[0] == 422
    assert refused(api.get("/v1/jobs/%00")) == (404, "job_not_found")
    assert refused(api.get("/v1/jobs/any?wait=61")) == (422, "invalid_request")
    assert refused(api.get("/v1/nothing")) == (404, "not_found")
    odd = api.ask("invoice\x00 days'; --", *ask["document_ids"], conversation_id="a\x00b")
    assert api.result(odd)["question"] == "invoice\ufffd days'; --"


def test_a_webhook_is_signed_retried_and_never_redirected(service, api, receiver):
    replies = iter([(500, {}, b""), (307, {"location": f"{receiver.url}/elsewhere"}, b"")])
    receiver.reply = lambda _: next(replies, (204, {}, b""))
    job = api.upload("a.txt", CONTRACT, webhook_url=f"{receiver.url}/{api.tenant}")
    eventually(lambda: service.logged("webhook", job_id=job["id"], outcome="delivered"))
    calls = receiver.calls_to(f"/{api.tenant}")
    assert len(calls) == 3 and len({call.headers["webhook-id"] for call in calls}) == 1
    assert not receiver.calls_to("/elsewhere")

    headers, secret = calls[-1].headers, service.run("keys", "webhook-secret", "--tenant", api.tenant).stdout.strip()
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + calls[-1].body
    expected = hmac.new(base64.b64decode(secret.removeprefix("whsec_")), signed, hashlib.sha256).digest()
    assert headers["webhook-signature"] == f"v1,{base64.b64encode(expected).decode()}"
    assert (calls[-1].json()["type"], calls[-1].json()["data"]["id"]) == ("job.succeeded", job["id"])

    unlisted = {"type": "check", "document_ids": [job["document_id"]]}
    unlisted["webhook_url"] = receiver.url.replace("127.0.0.1", "localhost")
    assert refused(api.post("/v1/jobs", json=unlisted)) == (422, "webhook_not_allowed")


def test_probes_metrics_and_logs_cover_the_workers(service, api):
    job = api.ask(PAYMENT, api.add("a.txt", CONTRACT))
    api.result(job)
    anyone = service.client()
    assert anyone.get("/healthz").status_code == 200 and all(checked(anyone.get("/readyz"), 200)["checks"].values())

    def measured():
        families = text_string_to_metric_families(anyone.get("/metrics").text)
        return {(s.name, *s.labels.values()) for family in families for s in family.samples if s.value}

    eventually(lambda: ("pincite_stage_seconds_count", "ask") in measured())
    eventually(lambda: any(name == "pincite_tier_events_total" for name, *_ in measured()))
    assert 'pincite_queue_depth{queue="ocr"} 0.0' in anyone.get("/metrics").text
    assert api.tenant not in anyone.get("/metrics").text
    assert service.logged("step_ended", job_id=job["id"], step="ask", outcome="succeeded", tenant=api.tenant)
