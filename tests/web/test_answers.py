"""How an answer is laid out. Its fields are set here, so that no test turns on what a reader makes of a clause."""

import pytest

from tests.service.samples import CONTRACT, PAYMENT, WARRANTY, pdf
from tests.web.driving import ask, expect, press

pytestmark = pytest.mark.browser


@pytest.fixture
def show(page, api):
    """Opens an answer that `change` makes from the true ones to two questions."""

    def show(change):
        document = api.add("supply.pdf", pdf())
        job, other = (api.job(api.ask(question, document), 60) for question in (WARRANTY, PAYMENT))
        job["result"] |= change(dict(job["result"]), other["result"])
        page.route(f"**/v1/jobs/{job['id']}", lambda route: route.fulfill(json=job))
        page.goto(f"/#/jobs/{job['id']}")

    return show


def test_parts_show_their_values_calculations_and_confidence_and_a_quote_is_copied(page, show):
    def in_parts(warranty, payment):
        value = {"kind": "duration", "text": "90 days", "normal": 90, "unit": "day"}
        calculation = {"expression": "2 × 45 days", "citations": [1]}
        text = f"90 days = 2 × 45 days — {payment['citations'][0]['cited_text']} [1]"
        computed = {"value": value, "calculation": calculation, "answer": text, "confidence": 0.75}
        parts = [warranty | {"confidence": 0.95}, payment | computed]
        return {"value": None, "parts": parts, "citations": [part["citations"][0] for part in parts]}

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    show(in_parts)
    expect(page.locator(".parts h4")).to_have_text([WARRANTY, PAYMENT])
    expect(page.locator(".parts .confidence")).to_have_text(["Very likely right", "Probably right"])
    expect(page.locator(".parts li").last).to_have_text(f"{PAYMENT}90 daysProbably rightCalculated 2 × 45 days 2")
    page.locator(".calculation").get_by_role("button").click()
    expect(page.locator(".quote[aria-current]")).to_contain_text("45 days")
    press(page, "Copy the quote with its source")
    expect(page.locator(".notice")).to_have_text("Quote copied.")
    assert page.evaluate("navigator.clipboard.readText()") == (
        "“2.1 The warranty period is 18 months from delivery of the zeppelin.”\n— supply.pdf, 2. Warranty › 2.1, p. 1"
    )


def test_superseded_words_are_struck_out_beside_the_current_ones(page, show):
    show(lambda new, old: {"citations": [new["citations"][0], old["citations"][0] | {"superseded": True}]})
    page.locator(".quote", has_text="Superseded").click()
    expect(page.locator(".quote s")).to_have_text("45 days")
    expect(page.locator(".viewer").first.locator(".box.value")).to_be_in_viewport()
    expect(page.locator(".viewer").last.locator(".box.superseded")).to_be_in_viewport()


def test_a_conversation_goes_on_past_an_unreadable_file(page, api):
    broken = api.job(api.upload("broken.pdf", b"%PDF-1.7 broken"), 60)["document_id"]
    page.goto(f"/#/read?doc={broken}&doc={api.add('a.txt', CONTRACT)}")
    expect(page.locator(".viewer .name")).to_have_text("a.txt")
    expect(ask(page, WARRANTY)).to_contain_text("broken.pdf was left out.")
