"""From an upload to the very words lit up on the page."""

import json

import pymupdf
import pytest

from tests.service.samples import PAYMENT, WARRANTY
from tests.web import made
from tests.web.driving import EXAMPLES, ask, assert_highlight_is_on_the_red_words, download, expect, press, upload

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.pdf", made.pdf),
        ("turned.pdf", lambda: made.pdf(rotation=90, cropped=True)),
        pytest.param("scan.pdf", made.scan, marks=pytest.mark.ocr),
        pytest.param("word.docx", made.word, marks=pytest.mark.libreoffice),
    ],
)
def test_a_click_on_a_citation_lights_up_its_words(page, name, content):
    upload(page, {name: content()})
    page.get_by_role("link", name=name).click()
    warranty = ask(page, WARRANTY)
    ask(page, PAYMENT)
    warranty.locator(".quote").first.click()
    expect(page.locator(".box.value")).to_have_count(1)
    expect(warranty.locator(".leaf").first).to_have_text("p. 2" if name == "word.docx" else "p. 1")
    assert_highlight_is_on_the_red_words(page)


def test_the_highlight_follows_zoom_turning_and_a_reload(page, api):
    page.goto(f"/#/read?doc={api.add('a.pdf', made.pdf())}")
    ask(page, WARRANTY)
    expect(page.locator(".box.active")).to_be_visible()
    widths = []
    for control in ("Zoom in", "Fit the width", "Zoom out", "Turn the pages"):
        press(page, control)
        assert_highlight_is_on_the_red_words(page)
        widths.append(page.locator(".box.active").bounding_box()["width"])
    assert widths == sorted(set(widths), reverse=True)
    page.reload()
    assert_highlight_is_on_the_red_words(page)


def test_400_pages_keep_few_in_the_dom_and_a_highlight_crosses_a_page_break(page, api):
    pictures = []
    page.on("request", lambda call: ".png" in call.url and pictures.append(call.url))
    page.goto(f"/#/read?doc={api.add('long.pdf', made.long_pdf())}")
    ask(page, WARRANTY)
    expect(page.locator(".page:has(.box.active)")).to_have_count(2)
    assert_highlight_is_on_the_red_words(page)
    page.locator(".pages").press("End")
    expect(page.get_by_alt_text("Page 400")).to_be_in_viewport()
    assert page.locator(".page").count() < 10
    page.get_by_role("treeitem", name="Article 120 ").click()
    expect(page.get_by_alt_text("Page 120")).to_be_in_viewport()
    page.get_by_role("textbox", name="Page").fill("7")
    page.keyboard.press("Enter")
    expect(page.get_by_alt_text("Page 7")).to_be_in_viewport()
    assert len(pictures) < 50

    page.get_by_role("treeitem", name="Article 120 ").click()
    expect(page.get_by_alt_text("Page 120")).to_be_in_viewport()
    press(page, "Text")
    expect(page.get_by_role("heading", name="Article 120 ")).to_be_in_viewport()
    page.get_by_role("treeitem", name="Article 200 ").click()
    expect(page.get_by_role("heading", name="Article 200 ")).to_be_in_viewport()
    press(page, "Pages")
    expect(page.get_by_alt_text("Page 200")).to_be_in_viewport()

    page.locator(".pages").press("Control+f")
    page.keyboard.insert_text("ARTICLE  39")
    expect(page.locator(".finder")).to_contain_text("1 of 11")
    page.keyboard.press("Shift+Enter")
    expect(page.locator('[data-page="399"] .hit.current')).to_be_in_viewport()
    expect(page.locator('[data-page="398"] .hit')).to_have_count(1)


def test_a_word_file_that_cannot_be_printed_shows_as_text(page, api):
    problem = {"code": "missing_program", "detail": "LibreOffice is not installed."}
    page.route("**/pages?*", lambda route: route.fulfill(status=501, json=problem))
    page.goto(f"/#/read?doc={api.add('a.docx', made.word())}")
    ask(page, WARRANTY)
    expect(page.locator(".prose .value")).to_have_text("18 months")
    expect(page.locator(".viewer .warnings")).to_contain_text(problem["detail"])


def test_words_that_the_print_leaves_out_are_shown_in_the_text(page, api):
    page.route("**/pages?*", lambda route: route.fulfill(json={"pages": [{"number": 1, "width": 600, "height": 800}]}))
    page.route("**/pages/*", lambda route: route.fulfill(body=made.photo()))
    page.route("**/boxes?*", lambda route: route.fulfill(json={"boxes": []}))
    page.goto(f"/#/read?doc={api.add('a.docx', made.word())}")
    ask(page, WARRANTY)
    expect(page.locator(".prose .value")).to_have_text("18 months")


def test_text_is_marked_by_code_point_and_markup_stays_text(page):
    name = '<img src=x onerror="alert(1)">.md'
    clause = "2.1 履约保证金为合同价的百分之五<b>整</b>。"
    filler = "".join(
        f"1.{number} 𠮷田公司供应第{number}批<script>alert(1)</script>货物。\n\n" for number in range(1, 300)
    )
    markdown = f"# 第一章 <i>总则</i>\n\n{filler}# 第二章 合同条款\n\n{clause}\n".replace("<", r"\<")
    upload(page, {name: markdown.encode()})
    page.get_by_role("link", name=name).click()
    answer = ask(page, "履约保证金是多少？<u>")
    expect(answer.locator(".quote .words")).to_have_text(clause)
    expect(page.locator(".prose .value")).to_have_text("百分之五")
    expect(page.locator(".prose .value")).to_be_in_viewport()
    assert "".join(page.locator(".prose .active").all_text_contents()) == clause
    expect(page.get_by_role("treeitem").first).to_have_text("第一章 <i>总则</i>")
    expect(page.locator("h1")).to_have_text(name)
    press(page, "Find in this document")
    page.keyboard.insert_text("𠮷田公司供应第２９９批")
    expect(page.locator(".prose .hit")).to_have_text("𠮷田公司供应第299批")
    assert page.locator("main :is(script, b, i, u, img)").count() == 0


def test_a_conflict_shows_both_places_and_the_conversation_exports_and_reloads(page, api):
    page.goto(f"/#/read?doc={api.add('contract.pdf', (EXAMPLES / 'contract.pdf').read_bytes())}")
    question = "Does Section 3.2 agree with Schedule 1?"
    conflict = ask(page, question)
    left, right = conflict.locator(".sides").first.locator(".quote").all()
    assert [quote.locator("mark.differs").text_content() for quote in (left, right)] == ["50%", "45%"]
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    for pane, number in zip(page.locator(".viewer").all(), "23", strict=True):
        expect(pane.locator(f'[data-page="{number}"] .box.differs').first).to_be_in_viewport()

    absent = ask(page, "What does Schedule 9 say?")
    expect(absent.locator(".badge")).to_have_text("Not found")
    expect(absent).to_contain_text("There is no schedule 9", ignore_case=True)
    expect(page.locator(".box:visible")).to_have_count(0)

    press(page, "Show citation 3")
    page.reload()
    expect(page.locator(".answer")).to_have_count(2)
    expect(page.locator(".quote[aria-current] mark")).to_have_text(["20%", "25%"])
    saved = download(page, "Highlighted PDF")
    assert saved.suggested_filename == "contract - Highlighted.pdf"
    sheets = list(pymupdf.open(saved.path(), filetype="pdf"))
    assert [sum(mark.info["subject"] == question for mark in sheet.annots()) for sheet in sheets] == [0, 2, 2]


def test_an_answer_streams_in_and_resumes_and_doubt_is_explained(page, api):
    """The server's own stream ends too soon to watch, so the test plays one, a piece for each connection."""
    document = api.add("a.pdf", made.pdf())
    ended = api.job(api.ask(WARRANTY, document), 60)
    ended["result"] |= {"status": "needs_review", "notes": [{"code": "x", "message": "A digit is blurred.", "page": 1}]}
    held = []
    page.route("**/v1/jobs", lambda route: route.fulfill(json=ended | {"status": "running", "result": None}))
    page.route("**/events", lambda route: held.append(route))

    def play(*events):
        while not held:
            page.wait_for_timeout(20)
        route = held.pop()
        first = int(route.request.headers["last-event-id"]) + 1
        body = "".join(
            f"id: {n}\nevent: {kind}\ndata: {json.dumps(data)}\n\n" for n, (kind, data) in enumerate(events, first)
        )
        route.fulfill(body=body, content_type="text/event-stream")
        return first

    page.goto(f"/#/read?doc={document}")
    page.locator("textarea").fill(WARRANTY)
    page.keyboard.press("Enter")
    play(("text", {"text": "Two"}), ("restart", {}), ("text", {"text": "18 "}), ("text", {"text": "months"}))
    expect(page.locator(".preview")).to_have_text("18 months")
    assert play(("done", ended)) == 5
    expect(page.locator(".answer.warn .badge")).to_have_text("Needs review")
    expect(page.get_by_text("A digit is blurred.")).to_be_visible()


def test_it_works_by_keyboard_in_a_narrow_window_in_chinese(page, api):
    api.add("tender.pdf", (EXAMPLES / "tender.pdf").read_bytes())
    page.set_viewport_size({"width": 390, "height": 700})

    def tab_to(target, key="Tab"):
        expect(target).to_be_visible()
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press(key)
        return pytest.fail(f"{target} cannot be reached")

    page.goto("/")
    tab_to(page.get_by_role("link", name="tender.pdf"))
    expect(page.get_by_label("Your question")).to_be_focused()
    page.keyboard.insert_text("质保期是多久？")
    tab_to(page.get_by_role("button", name="中文"), "Shift+Tab")
    expect(page.locator("html")).to_have_attribute("lang", "zh")
    expect(page.get_by_label("您的问题")).to_be_focused()
    page.get_by_label("您的问题").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(page.get_by_label("您的问题")).to_have_value("质保期是多久？")
    page.keyboard.press("Enter")
    tab_to(page.locator(".quote").first, "Shift+Tab")
    expect(page.locator(".box.active").first).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".quote").first).to_be_visible()
    tab_to(page.get_by_role("button", name="目录"), "Shift+Tab")
    tab_to(page.get_by_role("treeitem").first)
    expect(page.get_by_role("textbox", name="页码")).to_have_value("1")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
