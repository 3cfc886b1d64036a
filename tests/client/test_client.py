"""The client against a real server, and against one that loses replies."""

import inspect
import zipfile
from contextlib import closing
from dataclasses import replace

import httpx
import pymupdf
import pytest

from pincite import Client, Library, PinciteError
from tests.service import samples
from tests.service.cluster import Cluster, running
from tests.service.peers import Peer, json_reply
from tests.service.processes import eventually
from tests.service.samples import CONTRACT, PAYMENT, WARRANTY, Gate


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    for cluster in running(Cluster(tmp_path_factory.mktemp("client"), ocr_engine="none")):
        yield cluster.start()


@pytest.fixture
def api(server):
    return server.tenant()


@pytest.fixture
def connect(api):
    clients = []

    def connect(url=str(api.base_url), **options):
        clients.append(Client(url, **{"key": api.headers["authorization"].split()[1], **options}))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()


@pytest.fixture
def supply(tmp_path):
    (file := tmp_path / '供货 "v1".pdf').write_bytes(samples.pdf())
    return file


def code_of(call, *arguments):
    with pytest.raises(PinciteError) as caught:
        call(*arguments)
    return caught.value.code


def test_it_has_the_methods_of_the_library():
    def methods(kind):
        public = {name: method for name, method in vars(kind).items() if not name.startswith("_")}
        return {name: inspect.signature(method) for name, method in public.items()}

    assert methods(Client) == methods(Library)


def test_it_keeps_searches_and_asks_collections(connect, supply):
    client = connect()
    (added,) = client.add_all(supply, collection="a?b #1").documents
    assert client.rename_collection("a?b #1", "资料室").document_count == 1
    assert [collection.name for collection in client.collections()] == ["资料室"]
    assert [client.rename(supply, "Supply")] == client.documents("资料室") != [added]
    assert client.search(WARRANTY, collection="资料室").passages[0].document == "Supply"
    assert client.ask(WARRANTY, collection="资料室").citations[0].document_id == added.document_id
    client.remove_from_collection("资料室", added)
    assert client.search(WARRANTY, collection="资料室").passages == ()
    client.delete_collection("资料室")
    assert code_of(client.documents, "资料室") == "collection_not_found"


def test_it_returns_what_the_library_returns(connect, supply, tmp_path):
    stages, pieces = [], []
    client = connect(on_progress=lambda progress: stages.append(progress.stage))
    answer = client.ask(WARRANTY, supply, on_text=pieces.append)
    with Library() as library:
        (expected,) = library.ask(WARRANTY, supply).citations
    (citation,) = answer.citations
    assert citation == replace(
        expected, document_id=citation.document_id, parse_id=citation.parse_id, shard_id=citation.shard_id
    )
    assert "parse" in stages and "18 months" in "".join(pieces)
    assert client.parse(supply).text[citation.start : citation.end] == citation.cited_text
    assert client.boxes(supply, citation.start, citation.end) == citation.boxes
    assert client.page_picture(supply, 1, highlight=(citation.start, citation.end)) != client.page_picture(supply, 1)
    assert client.check(supply).findings == ()
    assert client.reparse(supply).document_id == citation.document_id

    client.write_highlights([answer, client.ask(PAYMENT, citation.document_id)], tmp_path / "out.pdf")
    page = pymupdf.open(tmp_path / "out.pdf")[0]
    assert [mark.info["subject"] for mark in page.annots()] == [WARRANTY, PAYMENT]
    assert code_of(connect().write_highlights, answer, tmp_path / "other.pdf") == "unknown_result"

    assert [each.name for each in client.documents()] == [supply.name]
    client.delete(supply)
    assert client.documents() == []
    assert code_of(client.parse, citation.document_id) == "document_not_found"


def test_a_bad_file_fails_only_its_row_of_a_batch(connect, tmp_path):
    client = connect()
    (base := tmp_path / "base.txt").write_text(CONTRACT)
    (folder := tmp_path / "returned").mkdir()
    for name, text in {"a.txt": CONTRACT.replace("45", "60"), "b.pdf": "%PDF-1.7 x", "c.txt": "", "d.exe": "x"}.items():
        (folder / name).write_text(text)
    comparison = client.compare(base, folder)
    outcomes = [(row.document, row.status, len(row.changes)) for row in comparison.comparisons]
    assert outcomes == [("a.txt", "succeeded", 1), ("b.pdf", "failed", 0), ("c.txt", "failed", 0)]
    assert "d.exe" in comparison.notes[0].message
    client.write_report(client.compare(base, folder / "a.txt"), tmp_path / "redline.docx")
    assert b"Singapore" in zipfile.ZipFile(tmp_path / "redline.docx").read("word/document.xml")

    (checklist := tmp_path / "list.txt").write_text(f"{WARRANTY}\n{PAYMENT}\n")
    grid = client.grid(checklist, folder, base=base)
    assert [row.departures for row in grid.rows] == [(), (1,), (), ()]
    client.write_report(grid, tmp_path / "grid.html")
    assert "c.txt" in (tmp_path / "grid.html").read_text("utf-8")
    assert len(client.grid("contract", base).questions) > 5


def test_failures_have_their_codes(connect, supply, tmp_path):
    (locked := tmp_path / "locked.pdf").write_bytes(samples.pdf(password="x"))
    assert code_of(connect().ask, PAYMENT, locked) == "password_protected"
    assert code_of(connect().ask, PAYMENT, tmp_path / "missing.pdf") == "file_not_found"
    assert code_of(connect().ask, " ", supply) == "empty_question"
    assert code_of(connect(key="wrong").documents) == "unauthorized"
    assert code_of(connect, "localhost:8000") == "bad_url"
    with closing(Peer(lambda _: (200, {}, b"<html>"))) as peer:
        assert code_of(connect(peer.url).documents) == "bad_reply"
        peer.reply = lambda _: json_reply({"code": "queue_full", "detail": "Full."}, 429)
        assert code_of(connect(peer.url, retry_seconds=0.3).documents) == "queue_full"
    assert code_of(connect(peer.url, retry_seconds=0.3).documents) == "server_unreachable"


def test_an_exception_in_a_callback_cancels_the_job(connect, api, tmp_path):
    def stop(_):
        raise KeyboardInterrupt

    (file := tmp_path / "slow.txt").write_text(Gate(tmp_path).hanging)
    with pytest.raises(KeyboardInterrupt):
        connect(on_progress=stop).add(file)
    eventually(lambda: [job["status"] for job in api.get("/v1/jobs").json()["jobs"]] == ["cancelled"])


def test_lost_replies_and_broken_streams_repeat_no_work_and_no_text(connect, api, supply):
    seen = set()

    def relay(call):
        """Passes everything on, but loses the first reply to each POST and ends each stream after one event."""
        headers = {name: value for name, value in call.headers.items() if name != "host"}
        reply = httpx.request(
            "POST" if call.body else "GET",
            api.base_url.join(call.path),
            headers=headers,
            content=call.body,
            trust_env=False,
            timeout=60,
        )
        if call.body and headers["idempotency-key"] not in seen:
            seen.add(headers["idempotency-key"])
            return 502, {}, b"Bad gateway"
        content = reply.content
        if call.path.endswith("/events"):
            content = content[: content.index(b"\n\n", content.index(b"data: ")) + 8]
        return reply.status_code, {"content-type": reply.headers["content-type"]}, content

    pieces = []
    with closing(Peer(relay)) as proxy:
        answer = connect(proxy.url).ask(WARRANTY, supply, on_text=pieces.append)
    assert "".join(pieces).count("zeppelin") == answer.answer.count("zeppelin") == 1
    assert [job["type"] for job in api.get("/v1/jobs").json()["jobs"]] == ["ask", "upload"]
    assert len(proxy.calls_to("/v1/documents?unpack=false")) == 2


def test_an_unreadable_file_is_skipped_only_on_request(connect, api, supply, tmp_path):
    (broken := tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    client = connect()
    assert code_of(client.check, [supply, broken]) == "corrupt_file"
    failed = next(each for each in client.documents() if each.status == "failed")
    assert code_of(client.check, [supply, failed]) == "document_failed"
    for bad in (broken, failed):
        answer = client.ask(WARRANTY, [bad, supply], skip_unreadable=True)
        assert answer.citations
        for result in (answer, client.check([bad, supply], skip_unreadable=True)):
            assert ["broken.pdf" in note.message for note in result.notes if note.code == "file_skipped"] == [True]
    assert code_of(lambda: client.check(failed, skip_unreadable=True)) == "document_failed"
