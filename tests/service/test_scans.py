"""Scans, read by the real OCR code through a page-reading server that the test controls."""

import threading
from contextlib import closing

import pymupdf
import pytest

from tests.service import samples
from tests.service.cluster import checked
from tests.service.peers import Peer, json_reply
from tests.service.processes import eventually


@pytest.fixture
def reader(embedded):
    """Reads as many pages as `allowance` lets it."""

    def read(call):
        peer.allowance.acquire(timeout=60)
        peer.pages_read += 1
        content = "<|det|>text [70, 330, 800, 420]<|/det|>The deposit is 700 dollars."
        return json_reply({"choices": [{"message": {"content": content}, "finish_reason": "stop"}]})

    with closing(Peer(read)) as peer:
        peer.allowance, peer.pages_read = threading.Semaphore(0), 0
        peer.settings = {"ocr_engine": "vllm", "ocr_url": f"{peer.url}/v1", "ocr_model": "reader", "ocr_workers": 1}
        yield peer
        peer.allowance.release(100)


def test_a_scan_delays_nothing_else_and_resumes_from_its_finished_pages(embedded, reader):
    server, api = embedded.serve(**reader.settings), embedded.client()
    files = [("file", (f"{n}.png", samples.photo(f"This is page {n} of the scan"))) for n in range(4)]
    scan = checked(api.post("/v1/documents", files=files), 202)
    reader.allowance.release(2)
    eventually(lambda: api.job(scan)["progress"]["pages_ocred"] == 2 and len(reader.calls) == 3)
    assert api.job(scan)["progress"] == {"stage": "ocr", "done": 2, "total": 4, "pages_ocred": 2, "pages_failed": 0}
    assert "45 days" in api.result(api.ask(samples.PAYMENT, api.add("a.txt", samples.CONTRACT)))["answer"]

    server.kill()
    reader.allowance.release(100)
    embedded.serve(**reader.settings)
    assert [page["source"] for page in api.result(scan)["pages"]] == ["ocr"] * 4
    pictures = [call.body for call in reader.calls]
    assert [pictures.count(picture) for picture in dict.fromkeys(pictures)] == [1, 1, 2, 1]
    assert not list(embedded.home.rglob("pages-*"))


def test_unread_pages_are_read_once_ocr_is_there_and_earlier_citations_hold(embedded, reader):
    document = pymupdf.open(stream=samples.pdf())
    page = document.new_page(0, width=420, height=300)
    page.insert_image(page.rect, stream=samples.photo("The deposit is 700 dollars."))
    server, api = embedded.serve(), embedded.client()
    upload = api.upload("mixed.pdf", document.tobytes())
    citation = api.result(api.ask(samples.PAYMENT, upload["document_id"]))["citations"][0]
    assert api.job(upload)["progress"]["pages_failed"] == 1

    server.stop()
    reader.allowance.release(100)
    embedded.serve(**reader.settings)
    address = f"/v1/documents/{upload['document_id']}"
    eventually(lambda: "700 dollars" in api.get(address).json()["text"])
    earlier = api.get(address, params={"parse_id": citation["parse_id"]}).json()["text"]
    assert "700 dollars" not in earlier and earlier[citation["start"] : citation["end"]] == citation["cited_text"]
