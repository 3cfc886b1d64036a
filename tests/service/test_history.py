from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import select, text

from pincite.model.settings import Settings
from pincite.store import schema, tables
from pincite.store.database import Database
from pincite.store.rows import history
from tests.service.cluster import checked, refused
from tests.service.processes import eventually
from tests.service.samples import CONTRACT, PAYMENT, WARRANTY


def found(api, **filters):
    return checked(api.get("/v1/history", params=filters), 200)["history"]


def ids(api, **filters):
    return [entry["job_id"] for entry in found(api, **filters)]


def rename(api, job, name):
    return api.patch(f"/v1/jobs/{job['id']}", json={"name": name})


def test_the_history_is_paged_searched_and_named_and_holds_a_conversation_once(service, api):
    lease, supply = api.add("Lease 100%.txt", CONTRACT), api.add("供货合同.txt", CONTRACT)
    first = api.ask(PAYMENT, lease, conversation_id="talk")
    grid, check = api.submit("grid", lease, supply, questions=[WARRANTY]), api.submit("check", supply)
    assert checked(rename(api, first, " Élan  talk "), 200)["name"] == "Élan talk"
    last = api.ask("Which law governs?", lease, conversation_id="talk")
    for job in (grid, check, last):
        api.result(job)
    talk, _, batch = found(api)
    assert (talk["job_id"], talk["name"], talk["questions"]) == (
        last["id"],
        "Élan talk",
        [PAYMENT, "Which law governs?"],
    )
    assert [each["name"] for each in batch["documents"]] == ["Lease 100%.txt", "供货合同.txt"]
    page = api.get("/v1/history", params={"limit": 2}).json()
    assert (len(page["history"]), ids(api, after=page["next"])) == (2, [grid["id"]])

    checked(rename(api, grid, '审查 "Q3"/a'), 200)
    for filters, expected in (
        ({"q": "INVOICE law"}, [last]),
        ({"q": "供货"}, [check, grid]),
        ({"q": "q3 warranty lease"}, [grid]),
        ({"q": "%"}, [last, grid]),
        ({"q": "question\x00"}, []),
        ({"type": "check"}, [check]),
        ({"document_id": lease}, [last, grid]),
        ({"document_id": lease, "type": "ask"}, [last]),
    ):
        assert ids(api, **filters) == [job["id"] for job in expected], filters
    disposition = api.get(f"/v1/jobs/{grid['id']}/report.html").headers["content-disposition"]
    assert disposition.endswith("filename*=UTF-8''%E5%AE%A1%E6%9F%A5%20%22Q3%22%2Fa.html")

    other = service.tenant()
    own = other.ask(PAYMENT, other.add("Lease.txt", CONTRACT), conversation_id="talk")
    assert (own["name"], ids(other, q="lease"), ids(other, document_id=lease)) == (None, [own["id"]], [])
    assert checked(rename(other, own, ""), 200)["name"] is None and found(api)[0]["name"] == "Élan talk"
    assert (
        refused(rename(other, grid, "x"))
        == refused(other.post(f"/v1/jobs/{grid['id']}/rerun"))
        == (404, "job_not_found")
    )

    api.delete(f"/v1/documents/{lease}")
    assert (ids(api), ids(api, q="lease"), found(api)[1]["unfinished"]) == ([check["id"], grid["id"]], [], 0)
    api.delete(f"/v1/documents/{supply}")
    assert found(api) == [] and rename(api, grid, "x").json()["name"] is None
    with service.database.read() as connection:
        left = select(tables.jobs.c.name, tables.jobs.c.search_text).filter_by(tenant=api.tenant)
        assert set(connection.execute(left)) == {(None, None)}


def test_a_batch_is_resumed_or_run_again_on_the_documents_that_are_left(api, gate):
    base, gone = api.add("base.txt", CONTRACT), api.add("gone.txt", CONTRACT)
    upload = api.upload("slow.txt", gate.hanging)
    job = api.submit("grid", gone, upload["document_id"], questions=[PAYMENT], base_id=base)
    eventually(lambda: api.job(job)["progress"]["done"] == 2)
    before = checked(api.post(f"/v1/jobs/{job['id']}/cancel"), 200)["result"]["rows"]
    rename(api, job, "Q3")
    api.delete(f"/v1/documents/{gone}")
    assert found(api)[0]["unfinished"] == 1

    def rerun(earlier, key="", **options):
        return api.post(
            f"/v1/jobs/{earlier['id']}/rerun", params=options, headers={"Idempotency-Key": key} if key else {}
        )

    resumed = checked(rerun(job, "k", resume=True), 202)
    assert (resumed["name"], resumed["progress"]["done"], resumed["result"]["rows"][0]) == ("Q3", 1, before[0])
    assert rerun(job, "k", resume=True).json()["id"] == resumed["id"]
    gate.open()
    assert [row["status"] for row in api.result(resumed)["rows"]] == ["succeeded", "succeeded"]
    assert rerun(resumed, resume=True).json()["status"] == "succeeded"
    anew = api.result(rerun(job).json())["rows"][0]["answers"][0]
    assert anew["timings_ms"] != before[0]["answers"][0]["timings_ms"] and api.job(job)["status"] == "cancelled"

    comparison = api.submit("compare", upload["document_id"], base_id=base)
    api.delete(f"/v1/documents/{base}")
    assert api.result(rerun(job).json())["base_id"] is None
    assert refused(rerun(comparison)) == refused(rerun(upload)) == (422, "cannot_rerun")


def test_work_on_a_collection_is_found_by_its_name_and_resumed_with_its_new_documents(api):
    def collect(name):
        checked(api.post("/v1/collections", json={"name": "Room", "document_ids": [api.add(name, CONTRACT)]}), 200)

    collect("a.txt")
    job = checked(api.post("/v1/jobs", json={"type": "grid", "collection": "Room", "questions": [PAYMENT]}), 202)
    [row] = api.result(job)["rows"]
    assert [entry["collection"] for entry in found(api, q="room")] == ["Room"]
    collect("b.txt")
    kept, new = api.result(checked(api.post(f"/v1/jobs/{job['id']}/rerun?resume=true"), 202))["rows"]
    assert (kept, new["document"]) == (row, "b.txt")


@pytest.mark.parametrize("engine", ["sqlite", pytest.param("postgres", marks=pytest.mark.services)])
def test_jobs_from_before_the_history_are_in_it(engine, request):
    url = request.getfixturevalue("postgres").new_database() if engine == "postgres" else None
    deleted = '{"code":"document_deleted","message":""}'
    stored = [
        ("asked", "ask", None, '{"question":"Which LAW?"}', None),
        ("wiped", "ask", None, "{}", deleted),
        ("read", "upload", None, "{}", None),
        ("grid", "grid", None, '{"questions":["Fee?","Law?"]}', None),
        ("row", "grid", "grid", '{"questions":["Fee?","Law?"]}', None),
        ("emptied", "grid", None, '{"questions":["Law?"]}', None),
        ("wiped row", "grid", "emptied", "{}", deleted),
    ]
    insert = text(
        "INSERT INTO jobs (id, type, parent_id, request, error, tenant, status, progress, attempts, free_at,"
        " last_event, webhook_attempts, created_at)"
        " VALUES (:a, :b, :c, :d, :e, 't', 'failed', :progress, 0, 0, 0, 0, 0)"
    ).bindparams(progress='{"stage":"ask"}')
    with closing(Database(Settings.load(database_url=url))) as database:
        with database.write() as connection:
            command.upgrade(schema.alembic_config(connection), "0001")
            connection.execute(insert, [dict(zip("abcde", row, strict=True)) for row in stored])
        schema.migrate(database)
        with database.read() as connection:
            for words in ([], ["law"]):
                assert [job.id for job in history.newest_first(connection, "t", 9, None, words=words)] == [
                    "grid",
                    "asked",
                ]
