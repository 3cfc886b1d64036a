"""Findings, comparisons and grids: started from the list, opened at their source, reloaded and downloaded."""

import zipfile

import openpyxl
import pymupdf
import pytest

from tests.service.samples import CONTRACT, PAYMENT, WARRANTY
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
    start(page, "Check")
    expect(page.locator(".badge", has_text="Left blank")).to_be_visible()
    expect(page.get_by_text("broken.pdf was left out.")).to_be_visible()


def test_a_comparison_is_side_by_side_and_filtered_by_nature(page, api):
    api.add("ours.txt", CONTRACT), api.add("theirs.txt", RETURNED)
    start(page, "Compare")
    press(page, "Start")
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
    checklist = {"name": "list.csv", "mimeType": "text/csv", "buffer": f"Question\n{WARRANTY}\n{PAYMENT}\n".encode()}
    page.locator("dialog input[type=file]").set_input_files(checklist)
    expect(page.get_by_label("Questions, one a line")).to_have_value(f"{WARRANTY}\n{PAYMENT}")
    page.get_by_label("Base document").select_option(label="ours.txt")
    press(page, "Start")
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
