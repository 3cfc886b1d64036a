"""A review through the command, the job and the client."""

import io
import json
from pathlib import Path

import docx
import openpyxl
import pytest

from pincite import Client, Library
from tests.office_rules import office_faults
from tests.service.cluster import Cluster, refused, running
from tests.service.samples import CONTRACT

PLAYBOOK = "The warranty should last at least 5 years.\nInvoices must be paid within 30 days.\n"
RULES = PLAYBOOK.splitlines()


@pytest.fixture
def run(command):
    Path("playbook.txt").write_text(PLAYBOOK)
    Path("contract.txt").write_text(CONTRACT)
    return command


def test_each_file_gets_a_row_and_a_bad_one_fails_alone(run):
    status, out, _ = run("review", "playbook.txt", "contract.txt", "gone.txt", "--json", "--out", "table.xlsx")
    good, gone = json.loads(out)["rows"]
    assert (status, good["status"], gone["error"]["code"]) == (1, "succeeded", "file_not_found")
    listed = [(r["number"], r["mandatory"], r["requirement"]["cited_text"]) for r in good["results"]]
    assert listed == [(2, True, RULES[1]), (1, False, RULES[0])]
    matrix, table, _ = openpyxl.load_workbook("table.xlsx").worksheets
    assert (matrix["B3"].value, table["D2"].value) == (RULES[0], RULES[1])


def test_a_shipped_playbook_is_named_and_a_file_without_rules_is_refused(run):
    assert "The agreement must not renew automatically." in run("review", "playbook-en", "contract.txt")[1]
    Path("empty.txt").write_text("# Our playbook\n")
    status, out, error = run("review", "empty.txt", "contract.txt")
    assert (status, out) == (1, "") and "empty.txt holds no rules" in error


def test_a_users_text_stays_text_in_every_report(run):
    Path("playbook.txt").write_text("=1+1 must not be <script>paid</script>.\n")
    with Library() as library:
        review = library.review("playbook.txt", "contract.txt")
        for name in ("a.xlsx", "a.docx", "a.html"):
            library.write_report(review, name)
    rule = review.rows[0].results[0].requirement.cited_text
    cell = openpyxl.load_workbook("a.xlsx").worksheets[0]["C2"]
    assert (cell.value, cell.data_type) == (rule, "s") and rule.startswith("=1+1")
    assert docx.Document("a.docx").tables[0].cell(1, 2).text == rule
    assert office_faults(Path("a.xlsx").read_bytes()) == office_faults(Path("a.docx").read_bytes()) == []
    assert "<script>" not in Path("a.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    for cluster in running(Cluster(tmp_path_factory.mktemp("service"))):
        yield cluster.start()


def test_the_job_fans_out_and_forgets_a_deleted_playbook(service):
    api, other = service.tenant(), service.tenant()
    playbook, contracts = api.add("playbook.txt", PLAYBOOK), [api.add(name, CONTRACT) for name in ("a.txt", "b.txt")]
    job = api.submit("review", *contracts, requirement_ids=[playbook])
    result = api.result(job)
    assert result["requirements"] == ["playbook.txt"] and api.job(job)["progress"]["total"] == 2
    assert [(row["document"], len(row["results"])) for row in result["rows"]] == [("a.txt", 2), ("b.txt", 2)]
    assert len(docx.Document(io.BytesIO(api.get(f"/v1/jobs/{job['id']}/report.docx").content)).tables) == 2
    body = {"type": "review", "requirement_ids": [playbook], "document_ids": [other.add("c.txt", CONTRACT)]}
    assert refused(other.post("/v1/jobs", json=body)) == (404, "document_not_found")
    api.delete(f"/v1/documents/{playbook}")
    assert "Invoices" not in str(api.job(job)) and "playbook.txt" not in str(api.job(job))
    assert "不得自动续期" in api.get("/v1/playbooks/playbook-zh").text
    assert refused(api.get("/v1/playbooks/review")) == (404, "playbook_not_found")


def test_the_client_gives_what_the_library_gives(service, run):
    def outcomes(review):
        return [(r.requirement.cited_text, r.outcome, r.reason) for r in review.rows[0].results]

    api = service.tenant()
    with Library() as library, Client(str(api.base_url), key=api.headers["authorization"].split()[1]) as client:
        assert outcomes(client.review("playbook-zh", "contract.txt")) == outcomes(
            library.review("playbook-zh", "contract.txt")
        )
