"""What a user does on the page, and where its highlights really stand."""

from pathlib import Path

import pytest

from tests.web.made import assert_on_the_red_words

expect = pytest.importorskip("playwright.sync_api").expect
EXAMPLES = Path(__file__).parents[2] / "examples"


def upload(page, files):
    if not page.locator(".drop").count():
        page.goto("/")
    chosen = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file][multiple]").set_input_files(chosen)


def row(page, name):
    return page.locator(".documents tr", has=page.get_by_text(name, exact=True))


def ask(page, question):
    expect(page.locator("textarea")).to_be_visible()
    before = page.locator(".answer").count()
    page.locator("textarea").fill(question)
    page.keyboard.press("Enter")
    expect(answer := page.locator(".answer").nth(before)).to_be_visible()
    return answer


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value


def assert_highlight_is_on_the_red_words(page):
    """Judged from the screen's pixels, so that no fault of the page can hide behind its own arithmetic."""
    pane = page.locator(".pages").first
    expect(pane.locator(".box.active").first).to_be_in_viewport()
    for picture in pane.locator(".page:has(.box.active) img").all():
        expect(picture).to_be_visible()
        picture.evaluate("picture => picture.decode()")
    view = pane.bounding_box()
    boxes = []
    for box in (each.bounding_box() for each in pane.locator(".box.active").all()):
        x, y = box["x"] - view["x"], box["y"] - view["y"]
        boxes.append((x, y, x + box["width"], y + box["height"]))
    zoom = int(page.locator(".zoom").first.text_content().rstrip("%")) / 100
    assert_on_the_red_words(page.screenshot(clip=view), boxes, slack=12 * zoom)
