import io
import zipfile

import openpyxl
import pymupdf
from sqlalchemy import select, update

from pincite.evaluation.question_set import read_set
from pincite.store import tables
from pincite.store.rows import audit, jobs
from tests.service.cluster import checked, refused
from tests.service.samples import CONTRACT, PAYMENT, WARRANTY

BLANKS = "SUPPLY AGREEMENT\n\n1. The price is [●] per unit.\n\n2. Delivery is as set out in Section 9.\n"


def sign(api, job, entry, decision="confirmed", **fields):
    return api.put(f"/v1/jobs/{job['id']}/sign-offs/{entry}", json={"decision": decision, **fields})


def span(document, words, text=CONTRACT):
    return {"document_id": document, "start": text.index(words), "end": text.index(words) + len(words)}


def grid(api, *documents, questions=(PAYMENT, WARRANTY)):
    api.result(job := api.submit("grid", *documents, questions=questions))
    return job


def signed(api, job, row=0):
    return [answer["sign_off"] for answer in api.result(job)["rows"][row]["answers"]]


def text_of(api, document):
    return api.get(f"/v1/documents/{document}", params={"fingerprints": False}).json()["text"]


def test_a_sign_off_stands_beside_the_answer_and_outlives_its_job(service, api):
    document, other = api.add("a.txt", CONTRACT), api.add("b.txt", CONTRACT)
    job, words = grid(api, document, other), span(document, " 18 months ", text_of(api, document))
    confirmed = checked(sign(api, job, "1-1", by="Ann", note="Read twice."), 200)
    corrected = checked(sign(api, job, "1-2", "corrected", value="2 years", spans=[words]), 200)
    assert (confirmed["by"], confirmed["note"], confirmed["actor"][:4]) == ("Ann", "Read twice.", "key_")
    assert corrected["value"] == {"kind": "duration", "text": "2 years", "normal": 2, "unit": "year"}
    assert [citation["cited_text"] for citation in corrected["citations"]] == ["18 months"]
    assert (
        "18 months" in corrected["signed"]["answer"]
        and "18 months" in api.result(job)["rows"][0]["answers"][1]["answer"]
    )
    assert (signed(api, job), signed(api, job, 1)) == ([confirmed, corrected], [None, None])

    with service.database.write() as connection:
        connection.execute(update(tables.jobs).filter_by(id=job["id"]).values(finished_at=0))
        jobs.expire(connection, 86400)
    listed = api.get("/v1/sign-offs", params={"limit": 1}).json()
    assert [(each["job_id"], each["documents"][0]["name"]) for each in listed["sign_offs"]] == [(None, "a.txt")]
    assert api.get("/v1/sign-offs", params={"after": listed["next"]}).json()["sign_offs"][0]["sign_off"] == confirmed
    assert api.get("/v1/sign-offs", params={"document_id": other}).json()["sign_offs"] == []

    again = grid(api, other, document, questions=[WARRANTY.upper(), PAYMENT])
    assert [each["decision"] for each in signed(api, again, 1)] == ["corrected", "confirmed"]
    assert api.delete(f"/v1/jobs/{again['id']}/sign-offs/2-1").status_code == 204
    checked(sign(api, again, "2-2", "dismissed"), 200)
    assert [each and each["decision"] for each in signed(api, again, 1)] == [None, "dismissed"]
    with service.database.read() as connection:
        actions = [entry.action for entry in audit.latest(connection, api.tenant, 99)]
    assert {"sign_off.confirmed", "sign_off.corrected", "sign_off.withdrawn", "sign_off.dismissed"} <= set(actions)


def test_findings_items_and_results_keep_their_sign_offs_until_their_document_goes(service, api):
    blanks, contract = api.add("blanks.txt", BLANKS), api.add("a.txt", "第一章 投标人须知\n\n1.1 投标有效期为90天。\n")
    rules = api.add("rules.txt", "1. The warranty period must be at least 24 months.\n")
    check, brief = api.submit("check", blanks), api.submit("brief", contract)
    review = api.submit("review", contract, requirement_ids=[rules])
    entries = {
        "check": lambda result: result["findings"][1],
        "brief": lambda result: result["items"][0],
        "review": lambda result: result["rows"][0]["results"][0],
    }
    for job, entry, value in ((check, "2", "Section 1"), (brief, "1", "19 months"), (review, "1-1", "met")):
        api.result(job)
        made = checked(sign(api, job, entry, "corrected", value=value, by="Ann", note="=secret"), 200)
        again = checked(api.post(f"/v1/jobs/{job['id']}/rerun"), 202)
        assert entries[job["type"]](api.result(again))["sign_off"] == made
    assert api.result(check)["findings"][0]["sign_off"] is None
    assert refused(sign(api, review, "1-1", "corrected", value="fine")) == (422, "bad_sign_off")
    page = api.get(f"/v1/jobs/{review['id']}/report.html").text
    assert all(part in page for part in ("<p>Met: 1</p>", "Corrected: Met (Ann, 20", "=secret\npincite: "))
    pdf = pymupdf.open(stream=api.get("/v1/highlights.pdf", params={"job_id": check["id"]}).content)
    assert ["Corrected: Section 1" in note.info["content"] for page in pdf for note in page.annots()] == [False, True]

    for document, left in ((rules, ["item", "finding"]), (blanks, ["item"]), (contract, [])):
        api.delete(f"/v1/documents/{document}")
        assert [each["kind"] for each in api.get("/v1/sign-offs").json()["sign_offs"]] == left
    assert refused(sign(api, check, "2")) == (404, "entry_not_found")
    with service.database.read() as connection:
        assert not connection.execute(select(tables.sign_offs).filter_by(tenant=api.tenant)).all()


def test_bad_sign_offs_are_refused_and_other_tenants_see_none(service, api):
    document, unrelated, other = api.add("a.txt", CONTRACT), api.add("b.txt", CONTRACT), service.tenant()
    job, words = grid(api, document, questions=[PAYMENT]), span(document, "45 days")
    theirs = other.add("a.txt", CONTRACT)
    for fields, problem in (
        ({"decision": "confirmed", "value": "45 days"}, (422, "bad_sign_off")),
        ({"decision": "corrected", "value": " ", "spans": [words]}, (422, "bad_sign_off")),
        ({"decision": "corrected", "value": "x"}, (422, "bad_sign_off")),
        ({"decision": "corrected", "value": "x", "spans": [words | {"end": 10**30}]}, (422, "bad_span")),
        ({"decision": "corrected", "value": "x", "spans": [words | {"start": -5}]}, (422, "bad_span")),
        ({"decision": "corrected", "value": "x", "spans": [words | {"document_id": unrelated}]}, (422, "bad_span")),
        (
            {"decision": "corrected", "value": "x", "spans": [words | {"document_id": theirs}]},
            (404, "document_not_found"),
        ),
        ({"decision": "approved"}, (422, "invalid_request")),
    ):
        assert refused(sign(api, job, "1-1", **fields)) == problem, fields
    assert {refused(sign(api, job, entry)) for entry in ("1", "1-2", "2-1", "0-0", "x")} == {(404, "entry_not_found")}

    assert checked(sign(api, job, "1-1", note="a\x00b"), 200)["note"] == "a\ufffdb"
    assert refused(sign(other, job, "1-1")) == (404, "job_not_found")
    assert refused(other.delete(f"/v1/jobs/{job['id']}/sign-offs/1-1")) == (404, "job_not_found")
    for filters in ({}, {"document_id": document}):
        assert other.get("/v1/sign-offs", params=filters).json()["sign_offs"] == []
        assert refused(other.get("/v1/sign-offs.zip", params=filters)) == (422, "nothing_confirmed")
    assert signed(other, grid(other, theirs, questions=[PAYMENT])) == [None] and signed(api, job)[0]


def test_signed_cells_show_in_reports_and_export_as_a_question_set(api, tmp_path):
    document = api.add("供货/合同?.txt", CONTRACT)
    job = grid(api, document, questions=[PAYMENT, WARRANTY, "Which law governs?", "Who signed?"])
    words = span(document, "18 months from delivery", text_of(api, document))
    checked(sign(api, job, "1-1", by="Ann <b>"), 200)
    checked(sign(api, job, "1-2", "corrected", value="=18 months", spans=[words], note="From delivery."), 200)
    checked(sign(api, job, "1-3", "dismissed"), 200)
    book = openpyxl.load_workbook(io.BytesIO(api.get(f"/v1/jobs/{job['id']}/report.xlsx").content))
    cells = [cell.value for cell in book.worksheets[0][2]]
    assert cells[1].startswith("Confirmed (Ann <b>, 20") and cells[3].startswith("Dismissed (20")
    assert all(part in cells[2] for part in ("Corrected: =18 months", "From delivery.", "“18 months from delivery”"))
    assert "Confirmed (Ann &lt;b&gt;, 20" in api.get(f"/v1/jobs/{job['id']}/report.html").text

    zipfile.ZipFile(io.BytesIO(api.get("/v1/sign-offs.zip").content)).extractall(tmp_path)
    folder, (payment, warranty) = read_set(tmp_path)
    assert (payment.question, warranty.expected) == (PAYMENT, ["=18 months"])
    assert "45 days" in payment.evidence[0].quote and warranty.evidence[0].quote == "18 months from delivery"
    assert (folder / payment.docs[0]).read_text() == CONTRACT and payment.docs[0].endswith("/合同_.txt")
    api.delete(f"/v1/documents/{document}")
    assert refused(api.get("/v1/sign-offs.zip")) == (422, "nothing_confirmed")
