import json
import re

import pytest
from sqlalchemy import select

from pincite.api import server
from pincite.api.guard import is_loopback
from pincite.model.errors import InputError
from pincite.model.settings import Settings
from pincite.store.tables import api_keys
from pincite.workers.webhooks import check_address, signing_secret
from tests.service import samples
from tests.service.cluster import checked, refused
from tests.service.samples import CONTRACT, PAYMENT


def operations(api):
    """From the server's own schema, so that a route added later is covered too."""
    paths = api.get("/openapi.json").json()["paths"]
    return [(method, path) for path in paths for method in paths[path] if path.startswith("/v1/")]


def test_no_route_shows_another_tenant_anything(service, api):
    document = api.add("supply.pdf", samples.pdf())
    body = {"type": "ask", "question": PAYMENT, "document_ids": [document], "conversation_id": "talk"}
    job = checked(api.post("/v1/jobs", json=body, headers={"Idempotency-Key": "k"}), 202)
    citation = api.result(job)["citations"][0]
    real = {"document_id": document, "job_id": job["id"], "shard_id": citation["shard_id"]}
    real["collection"] = "1" * 24
    checked(api.post("/v1/collections", json={"name": real["collection"], "document_ids": [document]}), 200)
    invented = real | {"document_id": "doc_" + "0" * 24, "job_id": "job_" + "0" * 24, "collection": "0" * 24}
    other, paths = service.tenant(), api.get("/openapi.json").json()["paths"]

    def call(method, path, ids):
        values = {each["name"]: each["schema"].get("enum", ["1"])[0] for each in paths[path][method]["parameters"]}
        sent = {"patch": {"name": "theirs"}, "put": {"decision": "confirmed"}}.get(method)
        return other.request(method, path.format_map(values | ids), params={"span": "0-5"}, json=sent)

    # The checklists that ship with pincite are the same for all, and reading one stores nothing.
    private = [(method, path) for method, path in operations(api) if not path.startswith("/v1/checklists")]
    with_ids = [(method, path) for method, path in private if "{" in path]
    assert len(with_ids) >= 11
    for method, path in with_ids:
        seen, unseen = call(method, path, real), call(method, path, invented)
        assert refused(seen)[0] == 404, path
        assert re.sub("[0-9a-f]{24}", "", seen.text) == re.sub("[0-9a-f]{24}", "", unseen.text)
    assert {path for _, path in private if "{" not in path} == {
        "/v1/jobs",
        "/v1/documents",
        "/v1/highlights.pdf",
        "/v1/collections",
        "/v1/history",
        "/v1/sign-offs",
        "/v1/sign-offs.zip",
        "/v1/search",
        "/v1/amendments",
    }
    assert refused(other.get("/v1/highlights.pdf", params={"job_id": job["id"]})) == (404, "job_not_found")
    assert other.get("/v1/jobs").json()["jobs"] == other.get("/v1/documents").json()["documents"] == []

    own = other.add("same.pdf", samples.pdf())
    for request in (
        body,
        {"type": "check", "document_ids": [own, document]},
        {"type": "compare", "base_id": document, "document_ids": [own]},
        {"type": "grid", "questions": [PAYMENT], "base_id": document, "document_ids": [own]},
    ):
        assert refused(other.post("/v1/jobs", json=request)) == (404, "document_not_found")
    same_key = other.post("/v1/jobs", json=body | {"document_ids": [own]}, headers={"Idempotency-Key": "k"})
    assert checked(same_key, 202)["id"] != job["id"]
    other.result(same_key.json())
    marked = other.get("/v1/highlights.pdf", params={"job_id": same_key.json()["id"], "document_id": document})
    unknown = other.get("/v1/highlights.pdf", params=invented | {"job_id": same_key.json()["id"]})
    assert refused(marked) == refused(unknown)
    for tenant in (api.tenant, other.tenant):  # the same bytes were parsed anew, so timing tells nothing either
        assert len(list((service.home / "files" / tenant).rglob("*.parse"))) == 1
    other.delete(f"/v1/documents/{own}")
    assert api.job(job)["status"] == "succeeded" and api.get(f"/v1/documents/{document}").status_code == 200


def test_every_route_needs_a_key_once_one_exists(service, api):
    for client in (service.client(), service.client("pincite_wrong")):
        for method, path in operations(api):
            reply = client.request(method, re.sub(r"\{\w+\}", "1", path))
            assert refused(reply) == (401, "unauthorized") and reply.headers["www-authenticate"] == "Bearer"


def test_keys_are_made_hashed_audited_and_revoked_on_the_command_line(service):
    printed = service.run("keys", "create", "--tenant", "audited").stdout
    assert re.fullmatch(r"pincite_\w{64}\n", printed)
    client = service.client(key := printed.strip())
    document = client.add("a.txt", CONTRACT)
    client.get(f"/v1/documents/{document}")
    client.delete(f"/v1/documents/{document}")
    with service.database.read() as connection:
        row = connection.execute(select(api_keys).filter_by(tenant="audited")).one()
    assert key[8:] not in repr(row)
    assert service.run("keys", "revoke", row.id).returncode == 0
    assert refused(client.get("/v1/jobs")) == (401, "unauthorized")
    entries = map(json.loads, service.run("audit", "--tenant", "audited", "--json").stdout.splitlines())
    by_key = [(row.id, action) for action in ("document.upload", "job.read", "document.read", "document.delete")]
    assert [(e["actor"], e["action"]) for e in entries] == [("local", "key.create"), *by_key, ("local", "key.revoke")]


def test_openapi_describes_real_bodies(api):
    schema = api.get("/openapi.json").json()
    submit, models = schema["paths"]["/v1/jobs"]["post"], schema["components"]["schemas"]
    assert {"cited_text", "boxes", "parse_id"} <= models["Citation"]["properties"].keys()
    assert list(submit["responses"]["404"]["content"]) == ["application/problem+json"]
    assert models["Job"]["properties"].keys() == api.upload("a.txt", CONTRACT).keys()
    for example in submit["requestBody"]["content"]["application/json"]["examples"].values():
        assert refused(api.post("/v1/jobs", json=example["value"])) == (404, "document_not_found")


def test_without_keys_the_server_refuses_to_listen_beyond_loopback(monkeypatch):
    monkeypatch.setattr(server, "_listening", lambda *_: pytest.fail("it tried to listen"))
    with pytest.raises(InputError, match="keys create"):
        server.serve(Settings.load(), "0.0.0.0", 0, print)


def test_without_keys_only_this_machine_is_served_and_nothing_is_rate_limited(embedded):
    embedded.serve(requests_per_minute=2)
    assert "Cannot listen" in embedded.run("serve", "--port", str(embedded.port)).stderr
    local, own = embedded.client(), f"localhost:{embedded.port}"
    for headers in ({}, {"Host": own}, {"Host": own, "Origin": f"http://{own}"}, {"Host": "[::1]:1"}):
        assert local.get("/v1/jobs", headers=headers).status_code == 200
    for headers in (
        {"Host": "pages.example"},
        {"Host": "127.0.0.1.pages.example"},
        {"Origin": "https://pages.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert refused(local.get("/v1/jobs", headers=headers)) == (403, "foreign_origin")

    first, second = embedded.tenant("acme"), embedded.tenant("acme")
    assert refused(local.get("/v1/jobs")) == (401, "unauthorized")
    replies = [first.get("/v1/jobs", headers={"Host": "pincite.example"}) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429] and int(replies[2].headers["retry-after"]) > 1
    assert second.get("/v1/jobs").status_code == 200


@pytest.mark.parametrize(
    ("address", "code"),
    [
        ("https://hooks.example/done", None),
        ("https://HOOKS.example:443/done", None),
        ("http://inner.example:8080/", None),
        ("https://hooks.example:8443/", "webhook_not_allowed"),
        ("http://inner.example/", "webhook_not_allowed"),
        ("https://hooks.example.other.example/", "webhook_not_allowed"),
        ("https://hooks.example@other.example/", "bad_webhook"),
        ("ftp://hooks.example/", "bad_webhook"),
        ("https://hooks.example/\r\nX: y", "bad_webhook"),
        ("", "bad_webhook"),
    ],
)
def test_webhook_addresses_are_checked_against_the_list(address, code):
    try:
        check_address(Settings(webhook_hosts=("hooks.example", "inner.example:8080")), address)
        outcome = None
    except InputError as error:
        outcome = error.code
    assert outcome == code


def test_tenants_have_different_webhook_secrets():
    settings = Settings(webhook_secret="x" * 32)
    assert signing_secret(settings, "one") != signing_secret(settings, "two")


def test_loopback_is_told_from_names_that_resemble_it():
    assert all(map(is_loopback, ("127.0.0.1", "127.8.0.1", "::1", "LocalHost")))
    assert not any(map(is_loopback, ("", "0.0.0.0", "::", "localhost.example", "127.0.0.1.example")))
