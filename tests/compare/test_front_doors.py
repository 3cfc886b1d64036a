"""The commands, the library and the routes."""

import io
import json
from pathlib import Path

import docx
import openpyxl
import pytest

from pincite import Library
from tests.service.cluster import Cluster, checked, refused, running
from tests.service.samples import CONTRACT, PAYMENT

CHANGED = CONTRACT.replace("45 days", "60 days")


@pytest.fixture
def run(command):
    Path("returned").mkdir()
    Path("base.txt").write_text(CONTRACT)
    Path("returned/v2.txt").write_text(CHANGED)
    return command


def test_a_folder_is_compared_and_a_bad_file_fails_only_its_row(run):
    Path("returned/v1.pdf").write_bytes(b"%PDF-1.7 broken")
    status, out, _ = run("compare", "base.txt", "returned", "gone.txt", "--json", "--out", "report.xlsx")
    bad, good, gone = json.loads(out)["comparisons"]
    assert (status, bad["status"], good["status"], gone["status"]) == (1, "failed", "succeeded", "failed")
    assert [(edit["old"], edit["new"]) for edit in good["changes"][0]["edits"]] == [("45 days", "60 days")]
    assert openpyxl.load_workbook("report.xlsx").worksheets[1].max_row == 2


def test_the_terminal_shows_the_edit_in_its_clause(run):
    status, out, _ = run("compare", "base.txt", "returned/v2.txt")
    assert status == 0 and "v2.txt: 1 substantive" in out and "[-45 days-]" in out and "{+60 days+}" in out


def test_a_grid_gives_the_base_one_row_and_marks_departures(run):
    Path("list.txt").write_text(PAYMENT)
    status, out, _ = run("grid", "list.txt", "returned", "base.txt", "--base", "base.txt", "--json")
    rows = [(row["document"], row["departures"]) for row in json.loads(out)["rows"]]
    assert (status, rows) == (0, [("base.txt", []), ("v2.txt", [0])])
    assert "Which law governs the agreement?" in run("grid", "contract", "base.txt")[1]


def test_a_grid_takes_a_collection_in_place_of_files(run):
    run("add", "returned", "base.txt", "--collection", "room")
    Path("list.txt").write_text(PAYMENT)
    rows = json.loads(run("grid", "list.txt", "--collection", "room", "--base", "base.txt", "--json")[1])["rows"]
    held = json.loads(run("documents", "--collection", "room", "--json")[1])["documents"]
    assert sorted(row["document"] for row in rows) == sorted(own["name"] for own in held) and len(rows) > 1
    assert run("grid", "list.txt")[0] == run("grid", "list.txt", "base.txt", "--collection", "room")[0] == 2
    assert "no collection" in run("grid", "list.txt", "--collection", "attic")[2]


def test_a_report_that_cannot_be_written_is_refused_first_and_no_input_is_overwritten(run):
    Path("returned/v3.docx").write_bytes(b"mine")
    assert run("compare", "base.txt", "returned", "--out", "returned/v3.docx")[0] == 2
    assert run("compare", "base.txt", "returned", "--out", "report.pdf")[0] == 2
    assert run("grid", "contract", "returned", "--out", "report.docx")[0] == 2
    assert run("compare", "base.txt", "returned", "--out", "nowhere/report.html")[:2] == (1, "")
    assert Path("returned/v3.docx").read_bytes() == b"mine"


def test_the_library_writes_a_redline_even_after_the_base_is_deleted(run):
    with Library() as library:
        comparison = library.compare("base.txt", "returned")
        library.write_report(comparison, "whole.docx")
        library.delete("base.txt")
        library.write_report(comparison, "changes.docx")
    whole, changed = (docx.Document(name).element.xml for name in ("whole.docx", "changes.docx"))
    assert "Singapore" in whole and "Singapore" not in changed and "60 days" in changed


@pytest.mark.parametrize("stage", ["parse", "compare"])
def test_an_exception_from_progress_stops_the_batch(run, stage):
    def cancel(progress):
        if armed and (progress.stage, progress.done) != ("compare", 0):
            raise TimeoutError

    armed = False
    with Library(on_progress=cancel) as library:
        base = library.add("base.txt")
        others = ["returned/v2.txt" if stage == "parse" else library.add("returned/v2.txt")]
        armed = True
        with pytest.raises(TimeoutError):
            library.compare(base, others)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    for cluster in running(Cluster(tmp_path_factory.mktemp("service"))):
        yield cluster.start()


def test_reports_are_downloaded_by_their_own_tenant_only(service):
    api, other = service.tenant(), service.tenant()
    base, changed = api.add("base.txt", CONTRACT), api.add("changed.txt", CHANGED)
    compare, grid = api.submit("compare", changed, base_id=base), api.submit("grid", changed, questions=[PAYMENT])
    for job, suffixes in ((compare, ["xlsx", "docx", "html"]), (grid, ["xlsx", "html"])):
        api.result(job)
        for suffix in suffixes:
            reply = api.get(path := f"/v1/jobs/{job['id']}/report.{suffix}")
            assert reply.status_code == 200 and reply.headers["content-disposition"].endswith(f'.{suffix}"')
            assert refused(other.get(path))[0] == 404
        assert "60 days" in reply.text
    redline = docx.Document(io.BytesIO(api.get(f"/v1/jobs/{compare['id']}/report.docx").content)).element.xml
    assert "<w:ins " in redline and "Singapore" in redline
    assert refused(api.get(f"/v1/jobs/{grid['id']}/report.docx")) == (422, "bad_report_format")
    assert refused(api.get(f"/v1/jobs/{api.submit('check', base)['id']}/report.html")) == (422, "no_report")


def test_a_checklist_becomes_questions(service):
    api = service.tenant()
    shipped = checked(api.get("/v1/checklists"), 200)["checklists"]
    assert checked(api.get("/v1/checklists/tender"), 200) == shipped[1]
    assert refused(api.get("/v1/checklists/wording.toml")) == (404, "checklist_not_found")
    upload = {"file": ("清单.csv", "序号,问题\n1,工期是多久？".encode("gbk"))}
    assert checked(api.post("/v1/checklists", files=upload), 200)["questions"] == ["工期是多久？"]
    assert refused(api.post("/v1/checklists", files={"file": ("a.txt", b"\n")})) == (422, "empty_checklist")
