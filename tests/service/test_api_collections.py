"""Collections and search over HTTP, on SQLite and on Postgres."""

import io
import zipfile
from email.message import EmailMessage

import pytest

from tests.service.cluster import checked, refused
from tests.service.samples import CONTRACT, PAYMENT

LEASE = "# Lease\n\nZephyr Holdings Ltd lets the warehouse.\n\n1. Rent\n\nThe rent is USD 900 a month.\n"


def collect(api, name, *document_ids):
    return checked(api.post("/v1/collections", json={"name": name, "document_ids": document_ids}), 200)


def found(api, query, **params):
    passages = checked(api.get("/v1/search", params={"q": query, **params}), 200)["passages"]
    return list(dict.fromkeys(passage["document"] for passage in passages))


def submit(api, job_type, collection, **fields):
    return api.post("/v1/jobs", json={"type": job_type, "collection": collection, **fields})


def test_search_follows_documents_as_they_come_and_go_and_keeps_to_its_tenant(service, api):
    lease, other = api.add("lease.md", LEASE), service.tenant()
    collect(api, "资料室", api.add("supply.txt", CONTRACT))
    assert found(api, "Zephyr rent")[0] == "lease.md" and found(api, "Zephyr", collection="资料室") == []
    assert found(other, "Zephyr rent") == [] and other.get("/v1/collections").json() == {"collections": []}
    for reply in (
        other.get("/v1/search", params={"q": "pay", "collection": "资料室"}),
        other.get("/v1/documents", params={"collection": "资料室"}),
        submit(other, "ask", "资料室", question=PAYMENT),
        submit(other, "check", "资料室"),
    ):
        assert refused(reply) == (404, "collection_not_found")
    assert refused(other.post("/v1/collections", json={"name": "x", "document_ids": [lease]}))[0] == 404
    other.add("theirs.md", LEASE)
    assert found(other, "Zephyr rent") == ["theirs.md"]

    checked(api.patch(f"/v1/documents/{lease}", json={"name": "Quillon.md"}), 200)
    assert found(api, "Quillon") == ["Quillon.md"]
    assert collect(api, "资料室", lease)["document_count"] == 2
    assert api.delete(f"/v1/collections/资料室/documents/{lease}").status_code == 204
    assert found(api, "Zephyr", collection="资料室") == []
    collect(api, "资料室", lease)
    api.delete(f"/v1/documents/{lease}")
    assert found(api, "Zephyr") == [] and found(other, "Zephyr") == ["theirs.md"]
    assert checked(api.patch("/v1/collections/资料室", json={"name": "room"}), 200)["document_count"] == 1
    assert [each["name"] for each in api.get("/v1/documents?collection=room").json()["documents"]] == ["supply.txt"]
    assert api.delete("/v1/collections/room").status_code == 204 and found(api, "pay") == ["supply.txt"]


def test_every_kind_of_job_takes_a_collection_and_forgets_what_is_deleted(api):
    lease, supply, broken = (api.upload(*file)["document_id"] for file in _FILES)
    collect(api, "room", lease, supply, broken)
    asked = checked(submit(api, "ask", "room", question="What is the rent under the Zephyr lease?"), 202)
    answer = api.result(asked)
    assert answer["question"].endswith("Zephyr lease?") and "USD 900" in answer["answer"]
    assert "1 of 3 documents" in next(n["message"] for n in answer["notes"] if n["code"] == "documents_not_searched")
    assert [note["code"] for note in api.result(submit(api, "check", "room").json())["notes"]] == ["file_skipped"]
    rows = api.result(submit(api, "compare", "room", base_id=supply).json())["comparisons"]
    assert [(row["document"], row["status"]) for row in rows] == [("lease.md", "succeeded"), ("bad.pdf", "failed")]
    assert refused(submit(api, "check", "room", document_ids=[lease])) == (422, "invalid_request")
    assert refused(api.post("/v1/jobs", json={"type": "check"})) == (422, "invalid_request")
    collect(api, "empty")
    assert refused(submit(api, "ask", "empty", question=PAYMENT)) == (422, "no_documents")

    again = checked(submit(api, "ask", "room", question="What is the rent?"), 202)  # it waited for no document
    assert api.result(again)["citations"][0]["document_id"] == lease
    api.delete(f"/v1/documents/{lease}")
    for job in map(api.job, (asked, again)):
        assert (job["error"]["code"], job["result"]) == ("document_deleted", None)


def archive(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return packed.getvalue()


def test_an_archive_and_an_e_mail_stand_for_their_members(service, api):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "Signed lease", "ann@example.com"
    mail.set_content("Please find the lease attached.")
    mail.add_attachment(LEASE, filename="lease.md")
    members = {"bad.pdf": "%PDF-1.7", "empty.md": "", "old/terms.md": "Net 60.", "terms.md": CONTRACT, "x.dwg": "?"}
    job = api.upload("pack.zip", archive(members | {"mail.eml": mail.as_bytes()}), collection="room")
    names = ["bad.pdf", "mail.eml", "lease.md", "old/terms.md", "terms.md"]
    assert [each["name"] for each in job["documents"]] == names
    result, listed = api.result(job), api.job(job)["documents"]
    assert [each["status"] for each in listed] == ["failed", "ready", "ready", "ready", "ready"]
    warned = " ".join(warning["message"] for warning in result["warnings"])
    assert result["name"] == "mail.eml" and all(name in warned for name in ("x.dwg", "empty.md", "bad.pdf"))
    assert found(api, "Zephyr", collection="room") == ["lease.md"]
    assert refused(service.tenant().get(f"/v1/jobs/{job['id']}")) == (404, "job_not_found")
    api.delete(f"/v1/documents/{listed[2]['document_id']}")
    assert "lease.md" not in str(api.job(job)) and len(api.get("/v1/documents").json()["documents"]) == 4

    sent = api.upload("re.eml", mail.as_bytes())
    assert [each["name"] for each in sent["documents"]] == ["re.eml", "lease.md"]
    assert api.result(sent)["document_id"] == sent["document_id"]
    alone = api.post("/v1/documents?unpack=false", files={"file": ("re.eml", mail.as_bytes())})
    assert len(alone.json()["documents"]) == 1
    for content, problem in (
        (archive({"x.dwg": "?"}), (422, "empty_folder")),
        (archive({f"{number}.md": "a" for number in range(13)}), (413, "request_too_large")),
        (archive(members)[:-30], (422, "corrupt_file")),
    ):
        reply = api.post("/v1/documents", files={"file": ("other.zip", content)})
        assert refused(reply) == problem and "page 1" not in reply.text
    assert not list((service.home / "uploads").rglob("*.md"))


@pytest.mark.services
def test_cancelling_an_archives_upload_cancels_its_members(celery):
    celery.serve()  # and no worker
    job = (api := celery.client()).upload("pack.zip", archive({"a.md": CONTRACT, "b.md": LEASE}))
    assert (job["progress"]["done"], job["progress"]["total"]) == (0, 2)
    cancelled = checked(api.post(f"/v1/jobs/{job['id']}/cancel"), 200)
    assert [each["error"]["code"] for each in cancelled["documents"]] == ["cancelled", "cancelled"]


_FILES = (("lease.md", LEASE), ("supply.txt", CONTRACT), ("bad.pdf", b"%PDF-1.7 and no more"))
