"""Findings, comparisons and grids: started from the list, opened at their source, reloaded and downloaded."""

import re
import zipfile

import openpyxl
import pymupdf
import pytest

from tests.service.samples import CONTRACT, PAYMENT, WARRANTY, Gate
from tests.web.driving import EXAMPLES, download, expect, press

pytestmark = pytest.mark.browser
RETURNED = (
    CONTRACT.replace("45 days", "60 days").replace("Governing law", "Governing Law") + "\n3.2 Fees and costs apply.\n"
)


def start(page, action):
    page.goto("/")
    page.get_by_label("Select all").check()
    press(page, action)


def test_findings_open_at_both_places(page, api):
    api.add("contract.pdf", (EXAMPLES / "contract.pdf").read_bytes())
    start(page, "Check")
    expect(page.get_by_role("heading", name="2 findings")).to_be_visible()
    page.locator(".quote").last.click()
    page.reload()
    expect(page.locator(".quote[aria-current] mark")).to_have_text(["20%", "25%"])
    for pane in page.locator(".viewer").all():
        expect(pane.locator(".box.differs").first).to_be_in_viewport()
    pdf = pymupdf.open(download(page, "Highlighted PDF").path(), filetype="pdf")
    assert sum(len(list(sheet.annots())) for sheet in pdf) == 4


def test_a_check_goes_on_past_an_unreadable_file(page, api):
    api.add("terms.txt", "SUPPLY AGREEMENT\n\n1. The price is [●] per unit.\n")
    api.upload("broken.pdf", b"%PDF-1.7 and no more")
    page.goto("/")
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Check", exact=True).evaluate("button => { button.click(); button.click() }")
    expect(page.locator(".badge", has_text="Left blank")).to_be_visible()
    expect(page.get_by_text("broken.pdf was left out.")).to_be_visible()
    assert len(api.get("/v1/jobs?type=check").json()["jobs"]) == 1


def test_a_comparison_is_side_by_side_and_filtered_by_nature(page, api):
    api.add("ours.txt", CONTRACT), api.add("theirs.txt", RETURNED), api.upload("broken.pdf", b"%PDF-1.7 broken")
    start(page, "Compare")
    press(page, "Start")
    expect(page.get_by_text("1 of 2 failed")).to_be_visible()
    changes = page.locator(".change[data-nature]:visible")
    expect(changes).to_have_count(3)
    expect(changes.last.locator(".new")).to_contain_text("Fees and costs apply.")
    expect(changes.first.locator(".old del")).to_contain_text("45")
    expect(changes.first.locator(".new ins")).to_contain_text("60")
    page.get_by_role("button", name="Wording").click()
    expect(changes).to_have_attribute("data-nature", "wording")
    expect(page.get_by_text("Downloads are not filtered")).to_be_visible()
    press(page, "All")
    expect(page.get_by_text("Downloads are not filtered")).to_be_hidden()
    page.get_by_role("button", name="Substantive").click()
    expect(changes.locator(".badge")).to_have_text(["Substantive", "Substantive"])
    changes.first.get_by_role("button", name="Show on the page").press("Enter")
    expect(page.locator(".drawer")).to_be_visible()

    page.reload()
    expect(changes).to_have_count(2)
    expect(page.locator(".drawer del")).to_contain_text("45")
    expect(page.locator(".drawer ins")).to_contain_text("60")
    changes.last.click()
    expect(page.locator(".drawer .viewer .name")).to_have_text(["ours.txt", "theirs.txt"])
    page.keyboard.press("Escape")
    expect(page.locator(".drawer")).to_be_hidden()
    with zipfile.ZipFile(download(page, "Word").path()) as redline:
        assert b"<w:del " in redline.read("word/document.xml")


def test_a_grid_marks_departures_and_a_cell_opens_its_source(page, api):
    api.add("ours.txt", CONTRACT), api.add("theirs.txt", RETURNED), api.upload("broken.pdf", b"%PDF-1.7 broken")
    start(page, "Review grid")
    press(page, "Start")
    expect(page.get_by_text("Write at least one question.")).to_be_visible()
    field, typed = page.get_by_label("Questions, one a line"), f"3. Quality\n3.1 {WARRANTY}"
    field.fill(typed)
    page.get_by_label("Checklist").select_option("contract")
    expect(field).to_have_value(re.compile("^Who are the parties"))
    page.get_by_label("Checklist").select_option("")
    checklist = {"name": "list.csv", "mimeType": "text/csv", "buffer": f"Question\n{PAYMENT}\n".encode()}
    page.locator("dialog input[type=file]").set_input_files(checklist)
    expect(field).to_have_value(f"{typed}\n{PAYMENT}")
    page.get_by_label("Base document").select_option(label="ours.txt")
    refusal = {"code": "too_much", "detail": "The queue is full."}
    page.route("**/v1/jobs", lambda route: route.fulfill(status=422, json=refusal), times=1)
    press(page, "Start")
    expect(page.get_by_role("dialog")).to_contain_text(refusal["detail"])
    press(page, "Start")
    expect(page.get_by_role("columnheader")).to_have_text(["Documents", WARRANTY, PAYMENT])
    expect(page.locator("td.departs")).to_contain_text("60 days")
    expect(page.get_by_role("rowheader", name="broken.pdf")).to_contain_text("Failed")
    page.locator("td > button").first.focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".drawer .prose .value")).to_have_text("60 days")
    page.get_by_label("Only questions with departures").check()

    page.reload()
    expect(page.locator(".drawer .prose .value")).to_have_text("60 days")
    expect(page.get_by_role("columnheader")).to_have_text(["Documents", PAYMENT])
    with download(page, "Excel").path().open("rb") as file:
        assert any("60 days" in str(line) for line in openpyxl.load_workbook(file).active.values)

    base = next(each for each in api.get("/v1/documents").json()["documents"] if each["name"] == "ours.txt")
    api.delete(f"/v1/documents/{base['document_id']}")
    page.reload()
    expect(page.get_by_text("nothing was compared")).to_be_visible()
    expect(page.get_by_role("rowheader").first).to_contain_text("Deleted document")
    expect(page.get_by_role("columnheader")).to_have_count(3)


def test_a_grid_sorts_and_filters_by_what_its_values_mean(page, api):
    """The values are set here, so that the test does not turn on what a reader makes of a clause."""
    job = api.job(api.submit("grid", api.add("a.txt", CONTRACT), questions=[WARRANTY]), 60)
    (row,) = job["result"]["rows"]
    periods = {"b": (1, "year"), "c": None, "d": (90, "day"), "e": (18, "month"), "f": (12, "month")}
    job["result"]["rows"] = [
        row
        | {
            "document": name,
            "document_id": f"doc_{name}",
            "answers": [row["answers"][0] | {"value": period and duration(*period)}],
        }
        for name, period in periods.items()
    ]
    page.route(f"**/v1/jobs/{job['id']}", lambda route: route.fulfill(json=job))
    page.goto(f"/#/jobs/{job['id']}")
    names = page.get_by_role("rowheader")
    press(page, f"Sort by: {WARRANTY}")
    expect(names).to_have_text(list("dbfec"))
    page.keyboard.press("Enter")
    expect(names).to_have_text(list("ebfdc"))

    press(page, f"Filter by: {WARRANTY}")
    expect(page.get_by_role("dialog").get_by_role("checkbox")).to_have_count(5)  # all, three periods, and no value
    page.get_by_label("18 month").uncheck()
    page.get_by_label("From").fill("4")
    page.get_by_label("Unit").select_option(label="months")
    press(page, "Apply")
    expect(names).to_have_text(list("bf"))
    page.reload()
    expect(page.get_by_text("2 of 5 documents")).to_be_visible()
    press(page, "Transpose")
    press(page, "Show all")
    expect(page.get_by_role("columnheader")).to_have_text(["Question", *"ebfdc"])


def duration(count, unit):
    return {"kind": "duration", "text": f"{count} {unit}", "normal": count, "unit": unit}


def test_a_running_grid_outlasts_a_cut_of_the_network(page, api, tmp_path):
    gate = Gate(tmp_path)
    job = api.submit("grid", api.upload("slow.txt", gate.hanging)["document_id"], questions=[WARRANTY])
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.get_by_role("rowheader")).to_contain_text("Waiting")
    page.context.set_offline(True)
    expect(page.locator(".notice")).to_contain_text("Trying again")
    gate.open()
    page.context.set_offline(False)
    expect(page.locator("td > button")).to_contain_text("18 months")
    expect(page.locator(".notice")).to_have_count(0)
