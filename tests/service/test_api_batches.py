from tests.service import samples
from tests.service.cluster import checked
from tests.service.processes import eventually
from tests.service.samples import CONTRACT, PAYMENT, WARRANTY

CHANGED = CONTRACT.replace("45 days", "60 days")


def test_a_comparison_shows_partial_results_and_a_bad_file_fails_only_its_row(api, gate):
    base, changed = api.add("base.txt", CONTRACT), api.add("changed.txt", CHANGED)
    locked = api.upload("locked.pdf", samples.pdf(password="secret"))["document_id"]
    slow = api.upload("slow.txt", gate.hanging)["document_id"]
    job = api.submit("compare", changed, locked, slow, base_id=base)
    eventually(lambda: api.job(job)["progress"]["done"] == 2)
    partial = api.job(job)
    assert (partial["status"], partial["progress"]["total"], partial["result"]["base"]) == ("running", 3, "base.txt")
    rows = [(row["document"], row["status"]) for row in partial["result"]["comparisons"]]
    assert rows == [("changed.txt", "succeeded"), ("locked.pdf", "failed"), ("slow.txt", "pending")]
    gate.open()
    first, second, third = api.result(job)["comparisons"]
    assert "60 days" in first["changes"][0]["new"]["cited_text"] and "password" in second["error"]["message"]
    assert third["status"] == "succeeded"
    assert [data["done"] for _, kind, data in api.events(job) if kind == "progress"] == [1, 2, 3]
    assert len(api.get("/v1/jobs?type=compare").json()["jobs"]) == 1


def test_cancelling_a_batch_keeps_its_finished_rows(api, gate):
    ready, slow = api.add("ready.txt", CONTRACT), api.upload("slow.txt", gate.hanging)["document_id"]
    job = api.submit("grid", ready, slow, questions=[PAYMENT])
    eventually(lambda: api.job(job)["progress"]["done"] == 1)
    cancelled = checked(api.post(f"/v1/jobs/{job['id']}/cancel"), 200)
    assert cancelled["status"] == "cancelled"
    assert [row["status"] for row in cancelled["result"]["rows"]] == ["succeeded", "cancelled"]


def test_a_grid_marks_departures_and_loses_only_the_row_of_a_deleted_document(api):
    base, changed = api.add("base.txt", CONTRACT), api.add("changed.txt", CHANGED)
    job = api.submit("grid", changed, questions=[WARRANTY, PAYMENT], base_id=base)
    rows = api.result(job)["rows"]
    assert [(row["document"], row["departures"]) for row in rows] == [("base.txt", []), ("changed.txt", [1])]
    api.delete(f"/v1/documents/{changed}")
    kept, lost = api.result(job)["rows"]
    assert kept == rows[0] and (lost["answers"], lost["error"]["code"]) == ([], "document_deleted")
    assert "60 days" not in str(api.job(job)) and "changed.txt" not in str(api.job(job))
