"""The command, the reports and the job."""

import json
from datetime import date, datetime
from pathlib import Path

import docx
import openpyxl
import pytest
from icalendar import Calendar

from pincite import Client, Library
from tests.office_rules import office_faults
from tests.review.brief.briefing import tender
from tests.service.cluster import Cluster, refused, running

HOSTILE = "=1+1▲支持`<script>`标签，分号;逗号,均保留。"
TEXT = tender(
    "投标截止时间：2026年3月20日9:30。", "投标有效期：90天。", "▲条款为实质性条款。", "## 第三章 采购需求", HOSTILE
)
SHOWN = HOSTILE.replace("`", "")


@pytest.fixture
def run(command):
    Path("tender.md").write_text(TEXT, encoding="utf-8")
    return command


def test_the_terminal_and_json(run):
    status, out, _ = run("brief", "tender.md")
    assert status == 0 and "投标有效期届满: 2026年6月18日 (= 2026年3月20日9:30 + 90天)" in out and "Not stated" in out
    items = json.loads(run("brief", "tender.md", "--json")[1])["items"]
    assert [item["label"] for item in items if item["kind"] == "mandatory"] == [SHOWN]


def test_a_documents_words_stay_text_in_every_report(run):
    assert [run("brief", "tender.md", "--out", f"b.{suffix}")[0] for suffix in ("xlsx", "docx", "html")] == [0, 0, 0]
    cell = openpyxl.load_workbook("b.xlsx")["实质性条款"]["C2"]
    assert (cell.value, cell.data_type) == (SHOWN, "s")
    assert docx.Document("b.docx").tables[2].cell(1, 2).text == SHOWN
    assert office_faults(Path("b.xlsx").read_bytes()) == office_faults(Path("b.docx").read_bytes()) == []
    page = Path("b.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page and "<script>" not in page


def test_the_calendar_has_times_and_whole_days(run):
    assert run("brief", "tender.md", "--out", "b.ics")[0] == 0
    events = Calendar.from_ical(Path("b.ics").read_bytes()).walk("VEVENT")
    assert [own["dtstart"].dt for own in events] == [datetime(2026, 3, 20, 9, 30), date(2026, 6, 18)]
    assert "投标有效期：90天。" in events[1]["description"] and events[0]["uid"] != events[1]["uid"]


def test_reports_that_cannot_be_written(run):
    Path("bare.md").write_text(tender(), encoding="utf-8")
    status, _, error = run("brief", "bare.md", "--out", "b.ics")
    assert status == 1 and "no dates" in error and not Path("b.ics").exists()
    assert run("brief", "tender.md", "--out", "b.pdf")[0] == 2
    assert run("compare", "tender.md", "bare.md", "--out", "b.ics")[0] == 2


def test_progress_is_reported_and_can_stop_the_work(run):
    seen = []

    def stop(progress):
        seen.append(progress)
        if progress.stage == "brief" and progress.done:
            raise InterruptedError

    with Library(on_progress=stop) as library, pytest.raises(InterruptedError):
        library.brief("tender.md")
    assert (seen[-1].done, seen[-1].total) == (1, 3)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    for cluster in running(Cluster(tmp_path_factory.mktemp("service"))):
        yield cluster.start()


def test_the_job_gives_what_the_library_gives_and_has_reports(service, run):
    def said(brief):
        return [(item.kind, item.label, item.value, len(item.citations)) for item in brief.items]

    api = service.tenant()
    with Library() as library, Client(str(api.base_url), key=api.headers["authorization"].split()[1]) as client:
        assert said(client.brief("tender.md")) == said(library.brief("tender.md"))
    [job] = api.get("/v1/jobs?type=brief").json()["jobs"]
    reply = api.get(path := f"/v1/jobs/{job['id']}/report.ics")
    assert reply.headers["content-type"].startswith("text/calendar") and "DTSTART:20260320T093000" in reply.text
    assert refused(service.tenant().get(path))[0] == 404
