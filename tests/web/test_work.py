"""Signing off, the history, and the views of briefs, amendments, reviews and collections."""

import io
import re
import zipfile

import pytest

from tests import amended
from tests.service import samples
from tests.service.samples import CONTRACT, PAYMENT, WARRANTY
from tests.web.driving import download, expect, press, row

pytestmark = pytest.mark.browser
TENDER = "第一章 投标人须知\n\n1.1 𠮷田公司规定，投标有效期为90天。\n"
SELECT = """(piece, words) => {
    const texts = document.createTreeWalker(piece, NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes(words));
    const [text, at] = [texts.currentNode, texts.currentNode.data.indexOf(words)];
    getSelection().setBaseAndExtent(text, at, text, at + words.length);
}"""


def select(page, words):
    page.locator(".prose [data-start]", has_text=words).first.evaluate(SELECT, words)
    expect(page.locator(".chosen-words li").last).to_have_text(words)


def name_it(page, label, name, button="Save"):
    page.get_by_role("dialog").get_by_label(label).fill(name)
    page.get_by_role("dialog").get_by_role("button", name=button).click()
    expect(page.get_by_role("dialog")).to_be_hidden()


def start(page, name, action):
    page.goto("/")
    row(page, name).get_by_role("checkbox").check()
    press(page, action)


def test_cells_are_signed_off_and_stay_so_through_a_restart_and_a_rerun(page, api, server):
    job = api.submit("grid", api.add("supply.pdf", samples.pdf()), questions=[PAYMENT, WARRANTY])
    api.result(job)
    page.goto(f"/#/jobs/{job['id']}?cell=1-1")
    page.get_by_label("Note").fill("<b>Checked</b>")
    press(page, "Confirm")
    name_it(page, "Your name", "Ann", "Continue")
    cells = page.locator(".grid td > button")
    expect(cells.first).to_contain_text("Confirmed")
    cells.last.click()
    press(page, "Correct it")
    page.get_by_label("Right value").fill("24 months")
    select(page, "the zeppelin")
    press(page, "Save")
    expect(page.get_by_text("2 of 2 signed off")).to_be_visible()
    page.locator(".prose [data-start]", has_text="zeppelin").first.evaluate(SELECT, "zeppelin")
    cells.first.click()  # a selection that lingers in the document must not swallow the click
    expect(page.locator(".drawer h2").first).to_have_text(PAYMENT)

    server.server.kill()
    server.serve()
    press(page, "Run again")
    page.wait_for_url(lambda url: job["id"] not in url)
    expect(cells.last.locator(".signed")).to_have_text("Corrected24 months")
    cells.last.click()
    expect(page.locator(".sign-off .quote .words")).to_have_text("the zeppelin")
    cells.first.click()
    expect(page.locator(".sign-off")).to_contain_text("Ann")
    expect(page.locator(".sign-off .claim")).to_have_text("<b>Checked</b>")
    press(page, "Withdraw")
    expect(page.get_by_text("1 of 2 signed off")).to_be_visible()

    page.goto("/#/signed")
    expect(page.locator(".work li")).to_contain_text(["24 months"])
    exported = zipfile.ZipFile(io.BytesIO(download(page, "Question set").path().read_bytes()))
    assert b'"quote":"the zeppelin"' in exported.read("questions.jsonl")


def test_a_briefs_item_and_a_finding_are_signed_off(page, api):
    page.add_init_script("localStorage.setItem('pincite.signer', '')")
    api.add("招标.txt", TENDER)
    start(page, "招标.txt", "Brief")
    first = page.locator('.line[value="1"]')
    first.click()
    press(page, "Correct it")
    page.get_by_label("Right value").fill("120天")
    select(page, "田公司")  # after a character that JavaScript counts twice
    press(page, "Save")
    expect(page.locator(".sign-off .quote .words")).to_have_text("田公司")
    page.get_by_label("Hide signed off").check()
    press(page, "Close")
    page.reload()
    expect(page.get_by_text(re.compile(r"^1 of \d+ signed off"))).to_be_visible()
    expect(first).to_have_count(0)

    api.add("terms.txt", "SUPPLY AGREEMENT\n\n1. The price is [●] per unit.\n")
    start(page, "terms.txt", "Check")
    press(page, "Dismiss")
    page.locator(".signed.dismissed").wait_for()
    page.reload()
    expect(page.get_by_text("1 of 1 signed off")).to_be_visible()


def test_a_brief_marks_what_was_amended_and_leads_to_each_change_in_both_documents(page, api):
    changes = "一、质保期由24个月延长至36个月。\n\n二、将“现场踏勘自理”修改为“统一踏勘”。"
    job = api.submit("brief", api.add("招标.md", amended.TENDER), api.add("更正.md", amended.notice(changes)))
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.locator(".line", has_text="Amended").locator("strong, s")).to_have_text(["36个月", "24个月"])
    expect(page.get_by_text("现场踏勘自理")).to_be_visible()
    page.get_by_role("link", name="Amendments").click()
    placed, unplaced = (page.locator(".change:not(.heads)").nth(at) for at in (0, 1))
    expect(unplaced).to_contain_text("were not found")
    placed.locator(".old .words").last.click()
    expect(page.locator(".drawer s.active")).to_have_text("24个月")
    page.reload()
    expect(page.locator(".drawer .viewer .name")).to_have_text(["招标.md", "更正.md"])
    expect(page.locator(".drawer s")).to_have_text(["24个月", "24个月"])


def test_a_review_counts_a_result_where_a_person_put_it(page, api):
    page.add_init_script("localStorage.setItem('pincite.signer', 'Ann')")
    api.add("rules.txt", "1. The warranty period must be at least 24 months.\n"), api.add("supply.txt", CONTRACT)
    start(page, "supply.txt", "Review")
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("Tick what")
    page.get_by_role("dialog").get_by_label("rules.txt").check()
    expect(page.get_by_role("dialog")).to_contain_text("To be reviewed: supply.txt")
    press(page, "Start")
    page.locator(".line", has_text="24 months").click()
    expect(page.locator(".drawer .quote").first).to_contain_text("at least 24 months")
    press(page, "Correct it")
    page.get_by_label("Right value").select_option("met")
    press(page, "Save")
    expect(page.locator(".overview .badge")).to_have_text(["Met 1"])
    assert download(page, "Word").suggested_filename == "supply - Review.docx"


def test_work_is_found_renamed_and_resumed(page, api, tmp_path):
    document = api.add("supply.txt", CONTRACT)
    api.result(api.ask(WARRANTY, document, conversation_id="talk"))
    for _ in range(25):
        api.result(api.submit("check", document))
    gate = samples.Gate(tmp_path)
    job = api.submit("grid", api.upload("slow.txt", gate.hanging)["document_id"], questions=[PAYMENT])
    api.post(f"/v1/jobs/{job['id']}/cancel")
    gate.open()
    page.goto("/")
    press(page, "Rename supply.txt")
    name_it(page, "Name", "Zeppelin.txt")
    row(page, "Zeppelin.txt").get_by_role("link").click()
    expect(page.locator(".intro .recent li a")).to_have_text([WARRANTY])

    page.get_by_role("link", name="History").click()
    entries = page.locator(".work li")
    expect(entries).to_have_count(25)
    press(page, "Older")
    expect(entries.get_by_role("link")).to_have_text(["Zeppelin.txt", WARRANTY])
    page.get_by_role("searchbox").fill("invoice")
    expect(entries).to_have_count(1)
    press(page, "Rename")
    name_it(page, "Name", "Payment terms")
    page.reload()
    expect(entries.get_by_role("link")).to_have_text(["Payment terms"])
    press(page, "Resume")
    expect(page.locator(".grid td")).to_contain_text(["45 days"])
    assert download(page, "Excel").suggested_filename == "Payment terms.xlsx"


def test_a_collection_is_made_searched_and_asked_which(page, api):
    api.add("long.txt", CONTRACT), api.add("short.txt", CONTRACT.replace("18 months", "6 months"))
    page.goto("/")
    page.get_by_label("Select all").check()
    press(page, "Add to collection")
    name_it(page, "Name", "Q3 & 供货?")
    expect(page.locator(".found li")).to_have_count(2)
    page.get_by_role("searchbox").fill("zeppelin")
    page.keyboard.press("Enter")
    page.locator(".quote", has_text="short.txt2. Warranty").first.click()
    expect(page.locator(".drawer mark.active", has_text="6 months")).to_be_visible()

    page.get_by_role("searchbox").fill("Which contracts have a warranty period of more than one year?")
    page.keyboard.press("Enter")
    expect(page.locator("[data-match=yes] h4")).to_have_text(["long.txt"])
    assert download(page, "HTML").suggested_filename.startswith("Q3 & 供货")
    page.locator("[data-match=no] summary").click()
    expect(page.locator("[data-match=no] h4")).to_have_text(["short.txt"])

    page.get_by_role("link", name="Collections").click()
    page.get_by_role("link", name="Q3 & 供货?").click()
    press(page, "Take short.txt out of the collection")
    expect(page.locator(".found li")).to_have_text(["long.txt"])
    press(page, "Delete this collection")
    press(page, "Delete")
    expect(page.get_by_text("No collections yet.")).to_be_visible()
