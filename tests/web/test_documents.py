"""The list of documents, and the key."""

import io
import re
import zipfile

import pytest

from tests.service import samples
from tests.service.samples import CONTRACT, Gate
from tests.web import made
from tests.web.driving import expect, press, row, upload

pytestmark = pytest.mark.browser


def test_each_file_shows_its_own_outcome_and_can_be_cancelled_or_deleted(page, api, tmp_path):
    files = {"slow.txt": Gate(tmp_path).hanging.encode(), "locked.pdf": samples.pdf(password="x"), "empty.txt": b""}
    upload(page, files | {"huge.txt": b"a" * (3 << 20), "odd.txt": ("乙方应在三十日内交货。" * 40).encode()[:-1]})
    expect(row(page, "empty.txt")).to_contain_text("is empty")
    expect(row(page, "huge.txt")).to_contain_text("larger than 2 MB")
    expect(row(page, "slow.txt").locator("a")).to_have_count(0)
    expect(row(page, "slow.txt")).to_contain_text("Reading")
    row(page, "slow.txt").get_by_role("button", name="Cancel").click()
    expect(row(page, "slow.txt")).to_contain_text("Cancelled")
    expect(row(page, "locked.pdf")).to_contain_text("password")
    row(page, "odd.txt").get_by_text("1 warning").click()
    expect(page.get_by_text("Some bytes fit no character")).to_be_visible()

    press(page, "Delete odd.txt")
    page.keyboard.press("Escape")
    press(page, "Delete locked.pdf")
    expect(page.get_by_role("dialog")).to_contain_text(
        "Conversations and checks that include a deleted document go whole"
    )
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(row(page, "locked.pdf")).to_have_count(0)
    assert {each["name"] for each in api.get("/v1/documents").json()["documents"]} == {"odd.txt", "slow.txt"}


def test_a_dropped_folder_gives_its_documents_and_names_the_rest(page, tmp_path):
    for name in ("a/terms.txt", "b/terms.txt", "price.md", "~$price.docx", ".git/HEAD.txt", "tool.exe"):
        (file := tmp_path / "bids" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(CONTRACT)
    page.goto("/")
    expect(page.locator(".drop")).to_be_visible()
    devtools = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(tmp_path / "bids")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 400, "data": dragged})
    expect(page.locator(".notice")).to_have_text("Files of other kinds were left out: tool.exe")
    expect(page.locator(".documents a")).to_have_count(3)
    assert sorted(page.locator(".documents a").all_text_contents()) == [
        "bids/a/terms.txt",
        "bids/b/terms.txt",
        "price.md",
    ]


def test_pictures_can_be_the_pages_of_one_document_in_the_order_of_their_numbers(page):
    page.route("**/v1/documents", lambda route: route.fulfill(status=422, json={"detail": "Not read here."}))
    upload(page, {"p10.png": b"tenth", "p2.png": b"second"})
    with page.expect_request("**/v1/documents") as call:
        press(page, "One document")
    assert re.findall(rb'filename="(.*?)"', call.value.post_data_buffer) == [b"p2.png", b"p10.png"]


def test_a_link_asks_for_the_key_and_opens_only_for_its_tenant(stranger, server, api):
    job = api.ask(samples.PAYMENT, api.add("a.txt", CONTRACT))

    def give(key):
        stranger.get_by_label("API key").fill(key)
        stranger.keyboard.press("Enter")

    stranger.goto(f"/#/jobs/{job['id']}")
    give("wrong")
    expect(stranger.get_by_role("alert")).to_have_text("That key is unknown or revoked.")
    give(server.tenant().headers["authorization"].split()[1])
    expect(stranger.locator("main .error")).to_contain_text(job["id"])
    press(stranger, "Sign out")
    give(f" {api.headers['authorization'].split()[1]} ")
    expect(stranger.get_by_role("link", name="a.txt")).to_be_visible()
    stranger.get_by_role("link", name=samples.PAYMENT).click()
    expect(stranger.locator(".quote")).to_contain_text("45 days")
    stranger.reload()
    expect(stranger.locator(".quote")).to_contain_text("45 days")
    assert stranger.evaluate("localStorage.length") == 0

    other = stranger.context.new_page()
    other.goto("/")
    other.get_by_label("API key").fill(api.headers["authorization"].split()[1])
    other.keyboard.press("Enter")
    press(other, "Sign out")
    expect(stranger.get_by_label("API key")).to_be_visible()
    expect(stranger.locator("body")).not_to_contain_text("a.txt")


def test_a_remembered_key_of_another_tenant_clears_the_other_tabs(stranger, server, api):
    api.add("ours.txt", CONTRACT)
    remember = "key => localStorage.setItem('pincite.key', key)"
    other = stranger.context.new_page()
    other.goto("/healthz")
    other.evaluate(remember, api.headers["authorization"].split()[1])
    stranger.goto("/")
    expect(stranger.get_by_role("link", name="ours.txt")).to_be_visible()
    other.evaluate(remember, server.tenant().headers["authorization"].split()[1])
    expect(stranger.get_by_text("No documents yet.")).to_be_visible()


def test_namesakes_differ_and_a_damaged_file_is_not_called_ready(page, api):
    api.add("a.txt", CONTRACT), api.add("a.txt", CONTRACT), api.add("torn.pdf", made.pdf().replace(b"startxref", b""))
    page.goto("/")
    expect(row(page, "torn.pdf")).to_contain_text("Partly read")
    expect(row(page, "a.txt (2)").locator(".ready")).to_be_visible()
    page.get_by_label("Select all").check()
    press(page, "Compare")
    expect(page.get_by_role("dialog").get_by_role("option")).to_have_text(["a.txt (1)", "a.txt (2)", "torn.pdf"])


def test_an_upload_is_resumed_after_a_cut_and_one_cancelled_as_it_ends_is_not_kept(page, api):
    page.goto("/")
    expect(page.locator(".drop")).to_be_visible()
    page.context.set_offline(True)
    with zipfile.ZipFile(pack := io.BytesIO(), "w") as archive:
        archive.writestr("a.md", CONTRACT), archive.writestr("b.md", CONTRACT)
    upload(page, {"kept.txt": CONTRACT.encode(), "dropped.zip": pack.getvalue()})
    expect(page.locator(".notice")).to_contain_text("Trying again")
    row(page, "dropped.zip").get_by_role("button", name="Cancel").click()
    with page.expect_response(lambda reply: reply.request.method == "DELETE"):
        page.context.set_offline(False)
    expect(page.get_by_role("link", name="kept.txt")).to_be_visible()
    expect(row(page, "dropped.zip")).to_have_count(0)
    assert [each["name"] for each in api.get("/v1/documents").json()["documents"]] == ["kept.txt"]
