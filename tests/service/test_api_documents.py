import io
import json

import pytest
from PIL import Image, ImageChops
from sqlalchemy import select

from pincite.store.tables import metadata
from tests.service import samples
from tests.service.cluster import checked, refused
from tests.service.processes import eventually, is_gone
from tests.service.samples import CONTRACT, PAYMENT, TENDER, WARRANTY


def test_a_citation_leads_to_its_text_boxes_shard_and_highlight(api):
    reply = api.post("/v1/documents", files={"file": ("supply.pdf", samples.pdf())})
    upload = checked(reply, 202)
    assert reply.headers["location"] == f"/v1/jobs/{upload['id']}" and reply.headers["retry-after"]
    answer = api.result(api.ask(WARRANTY, upload["document_id"]))
    citation, address = answer["citations"][0], f"/v1/documents/{upload['document_id']}"
    assert "18 months" in citation["cited_text"] and citation["document"] == "supply.pdf"

    read = api.job(upload)
    assert (read["progress"]["done"], read["progress"]["total"]) == (2, 2) and "text" not in read["result"]
    document = checked(api.get(address), 200)
    assert document["text"][citation["start"] : citation["end"]] == citation["cited_text"]
    assert len(document["sections"][0]["semantic_fingerprint"]) == 128
    span = {"span": f"{citation['start']}-{citation['end']}", "parse_id": citation["parse_id"]}
    assert checked(api.get(f"{address}/boxes", params=span), 200)["boxes"] == citation["boxes"]
    assert citation["cited_text"] in checked(api.get(f"{address}/shards/{citation['shard_id']}"), 200)["text"]
    assert citation["shard_id"] in [shard["shard_id"] for shard in api.get(f"{address}/shards").json()["shards"]]

    plain, marked = (
        Image.open(io.BytesIO(api.get(f"{address}/pages/1.png", params={"dpi": 72, **more}).content))
        for more in ({}, {"highlight": span["span"]})
    )
    assert ImageChops.difference(plain, marked).getbbox() == pytest.approx(citation["boxes"][0]["bbox"], abs=3)
    assert refused(api.get(f"{address}/pages/3.png")) == (404, "page_not_found")
    assert refused(api.get(f"{address}/boxes?span=5-99999")) == (422, "bad_span")
    assert refused(api.get(f"{address}/boxes?span=1-2&parse_id=none")) == (404, "parse_not_found")


def test_the_same_bytes_are_two_documents_that_share_a_parse_until_the_last_goes(service, api):
    first, second = (api.result(api.upload(name, TENDER)) for name in ("招标文件.txt", "../copy\\b.txt"))
    assert first["parse_id"] == second["parse_id"] and first["document_id"] != second["document_id"]
    assert (first["name"], second["name"]) == ("招标文件.txt", "b.txt")
    assert api.delete(f"/v1/documents/{first['document_id']}").status_code == 204
    assert "百分之五" in api.result(api.ask("履约保证金是多少？", second["document_id"]))["answer"]
    api.delete(f"/v1/documents/{second['document_id']}")
    assert not [path for path in (service.home / "files" / api.tenant).rglob("*") if path.is_file()]


def test_deleting_removes_every_stored_quote(service, api):
    secret = f"xylophone{api.tenant}"
    doomed, kept = api.add(f"{secret}.txt", CONTRACT.replace("zeppelin", secret)), api.add("kept.txt", CONTRACT)
    job = api.ask(WARRANTY, doomed, conversation_id="talk")
    assert secret in json.dumps(api.result(job))
    api.result(api.ask(PAYMENT, kept, conversation_id="talk"))
    other = api.ask(PAYMENT, kept)
    api.result(other)

    api.delete(f"/v1/documents/{doomed}")

    assert (api.job(job)["result"], api.job(job)["error"]["code"]) == (None, "document_deleted")
    assert [kind for _, kind, _ in api.events(job)] == ["done"]
    assert "45 days" in api.result(other)["answer"]
    assert refused(api.get(f"/v1/documents/{doomed}")) == (404, "document_not_found")
    with service.database.read() as connection:
        assert secret not in repr([connection.execute(select(table)).all() for table in metadata.sorted_tables])
    service.database.close()  # reading its file would silently drop the locks of open SQLite connections
    files = [path for path in service.home.rglob("*") if path.is_file() and not path.name.endswith("-shm")]
    assert not [path for path in files if secret.encode() in path.read_bytes()]
    assert not [line for process in service.processes for line in process.lines if secret in line]


def test_deleting_a_document_stops_its_reading_and_ends_what_waits_for_it(api, gate):
    upload = api.upload("slow.txt", gate.hanging)
    question, parser = api.ask(PAYMENT, upload["document_id"]), gate.await_arrival()
    api.delete(f"/v1/documents/{upload['document_id']}")
    assert {api.job(job)["error"]["code"] for job in (upload, question)} == {"document_deleted"}
    eventually(lambda: is_gone(parser))


def test_a_file_that_cannot_be_read_fails_its_job_and_the_questions_on_it(api):
    upload = api.upload("locked.pdf", samples.pdf(password="secret"))
    question = api.job(api.ask(PAYMENT, upload["document_id"]), 60)
    assert "password" in api.job(upload)["error"]["message"] and "locked.pdf" in api.job(upload)["error"]["message"]
    assert (question["status"], question["error"]["code"]) == ("failed", "document_failed")
    [listed] = api.get("/v1/documents").json()["documents"]
    assert (listed["status"], listed["error"]) == ("failed", api.job(upload)["error"])


def test_several_pictures_make_one_document_which_fails_plainly_without_ocr(api):
    files = [("file", (f"{n}.png", samples.photo(f"Page {n}"))) for n in (1, 2)]
    job = api.job(checked(api.post("/v1/documents", files=files, data={"name": "photos"}), 202), 60)
    [listed] = api.get("/v1/documents").json()["documents"]
    assert (listed["name"], listed["size"]) == ("photos", sum(len(content) for _, (_, content) in files))
    assert job["status"] == "failed" and "ocr" in job["error"]["message"].lower()


def test_a_cancelled_upload_can_be_read_again(api, gate):
    upload = api.upload("slow.txt", gate.hanging)
    address = f"/v1/documents/{upload['document_id']}"
    assert refused(api.get(address)) == (409, "document_not_ready")
    assert checked(api.post(f"{address}/reparse"), 202)["id"] == upload["id"]
    api.post(f"/v1/jobs/{upload['id']}/cancel")
    gate.open()
    assert api.result(checked(api.post(f"{address}/reparse"), 202))["name"] == "slow.txt"
    assert "45 days" in api.get(address).json()["text"]


def test_bad_uploads_are_refused_at_once_and_leave_nothing(service, api):
    def endless():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
        yield from [b"x" * 65536] * 17

    multipart = {"content-type": "multipart/form-data; boundary=b"}
    post = lambda **request: refused(api.post("/v1/documents", **request))  # noqa: E731
    assert post(files={"file": ("empty.pdf", b"")}) == (422, "empty_file")
    assert post(files={"upload": ("a.txt", "text")}) == (422, "bad_upload")
    assert post(json={"file": "a.pdf"}) == (422, "bad_upload")
    assert post(content=next(endless()) + b"cut off", headers=multipart) == (422, "bad_upload")
    assert post(content=b"not multipart", headers=multipart) == (422, "bad_upload")
    assert post(files={"file": ("big.txt", b"x" * (1 << 20))}) == (413, "request_too_large")
    assert post(content=endless(), headers=multipart) == (413, "request_too_large")
    assert api.get("/v1/documents").json() == {"documents": [], "next": None}
    assert not list((service.home / "uploads").iterdir())


def test_lists_are_paged_newest_first(api):
    uploads = [api.upload(f"{number}.txt", CONTRACT) for number in range(5)]
    for kind, id_field, key in (("documents", "document_id", "document_id"), ("jobs", "id", "id")):
        seen, page = [], {"next": ""}
        while page["next"] is not None:
            page = checked(api.get(f"/v1/{kind}", params={"limit": 2, "after": page["next"]}), 200)
            seen.append([entry[id_field] for entry in page[kind]])
        ids = [upload[key] for upload in reversed(uploads)]
        assert seen == [ids[:2], ids[2:4], ids[4:]]
    assert api.get("/v1/jobs?type=ask").json()["jobs"] == []
    assert refused(api.get("/v1/jobs?after=nonsense")) == (422, "bad_cursor")
