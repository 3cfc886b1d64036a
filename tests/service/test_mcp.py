"""The assistant's tools, through the SDK's own client."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.parse import parse_qs
from zipfile import ZipFile

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from pincite.mcp.replies import PAGE_CHARACTERS, page
from tests.service.cluster import checked, refused

SECRET = "The Buyer shall pay each invoice within 47 days."
CONTRACT = (
    f"# Zephyr Supply Agreement\n\n## 1. Payment\n\n{SECRET}\n\n## 2. Delivery\n\nThe goods are listed in Schedule 9.\n"
)
PLAYBOOK = "Payment: each invoice must be paid within 30 days.\n"
QUESTION = "When must invoices be paid?"


class Assistant:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name for tool in self._portal.call(self._client.list_tools).tools}

    def call(self, tool, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        reply = json.loads(result.content[0].text)
        assert result.is_error == ("error" in reply)
        return reply


@contextmanager
def connected(transport, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(transport, **options)) as client:
        yield Assistant(portal, client)


@pytest.fixture
def assistant_of():
    with ExitStack() as stack:

        def connect(api, **options):
            http = httpx2.AsyncClient(
                headers={"authorization": api.headers["authorization"]}, timeout=90, trust_env=False
            )
            transport = streamable_http_client(str(api.base_url.join("/mcp")), http_client=http)
            return stack.enter_context(connected(transport, **options))

        yield connect


def calls(document, own, job_id):
    """One call of each tool that shows something of `document`. `own` is another of the caller's."""
    return {
        "list": {},
        "search": {"query": "Zephyr invoice"},
        "outline": {"document": document},
        "read": {"document": document},
        "ask": {"question": QUESTION, "documents": [document]},
        "check": {"documents": [document]},
        "compare": {"base": own, "documents": [document]},
        "grid": {"questions": [QUESTION], "documents": [document]},
        "brief": {"documents": [document]},
        "review": {"requirements": [own], "documents": [document]},
        "result": {"job_id": job_id},
        "cancel": {"job_id": job_id},
    }


def test_each_tool_shows_a_document_to_its_tenant_alone_and_only_until_it_is_deleted(service, api, assistant_of):
    other = service.tenant()
    document, own, others = (
        api.add("zephyr.md", CONTRACT),
        api.add("rules.txt", PLAYBOOK),
        other.add("rules.txt", PLAYBOOK),
    )
    checked(api.post("/v1/collections", json={"name": "deals", "document_ids": [document]}), 200)
    ours, theirs = assistant_of(api), assistant_of(other, mode="legacy")
    first = ours.call("ask", question=QUESTION, collection="deals")
    assert ours.tools() == theirs.tools() == set(calls(document, own, ""))

    shown = {tool: ours.call(tool, **arguments) for tool, arguments in calls(document, own, first["job_id"]).items()}
    for tool, reply in shown.items():
        assert "error" not in reply and "zephyr.md" in str(reply) and "boxes" not in str(reply), tool
    (cited,) = shown["ask"]["citations"]
    address, _, place = cited["link"].partition("#/read?")
    start, end = map(int, parse_qs(place)["span"][0].split("-"))
    assert address == str(api.base_url.join("/"))
    assert (
        ours.call("read", document=parse_qs(place)["doc"][0], start=start, end=end)["text"] == cited["quote"] == SECRET
    )
    assert [own["heading"] for own in shown["outline"]["headings"]][-2:] == ["1. Payment", "2. Delivery"]

    def assert_hidden(assistant, own):
        for tool, arguments in calls(document, own, first["job_id"]).items():
            reply = assistant.call(tool, **arguments)
            assert "zephyr" not in str(reply).lower() and "47 days" not in str(reply), tool
            assert tool in ("list", "search") or reply["error"] in (
                "document_not_found",
                "job_not_found",
                "document_deleted",
            )

    assert_hidden(theirs, others)
    assert theirs.call("search", query="invoice", collection="deals")["error"] == "collection_not_found"
    assert theirs.call("compare", base=document, documents=[others])["error"] == "document_not_found"
    assert theirs.call("review", requirements=[document], documents=[others])["error"] == "document_not_found"
    api.delete(f"/v1/documents/{document}")
    assert_hidden(ours, own)
    for reply in (reply for reply in shown.values() if "job_id" in reply):
        assert "47 days" not in str(ours.call("result", job_id=reply["job_id"]))


def test_over_http_a_key_is_needed_and_no_file_is_read(service, api, assistant_of, tmp_path):
    assert refused(service.client().post("/mcp", json={})) == (401, "unauthorized")
    (path := tmp_path / "zephyr.md").write_text(CONTRACT)
    assistant, own = assistant_of(api), api.add("rules.txt", PLAYBOOK)
    for tool, arguments in calls(str(path), own, "").items():
        if path.name in str(arguments):
            assert assistant.call(tool, **arguments)["error"] == "file_not_allowed", tool
    assert assistant.call("compare", base=str(path), documents=[own])["error"] == "file_not_allowed"
    assert assistant.call("review", requirements=[str(path)], documents=[own])["error"] == "file_not_allowed"
    assert assistant.call("read", document=own, start=9000)["error"] == "bad_span"


def test_over_stdio_only_the_named_folders_are_read(tmp_path):
    (room := tmp_path / "room").mkdir()
    (room / "zephyr.md").write_text(CONTRACT)
    (room / "short.md").write_text(CONTRACT.replace("47", "10"))
    (tmp_path / "outside.md").write_text(CONTRACT)
    (scratch := tmp_path / "scratch").mkdir()
    environment = {
        "TMPDIR": str(scratch),
        "PINCITE_HOME": str(tmp_path / "home"),
        "PINCITE_EMBEDDER": "none",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    command = StdioServerParameters(command=sys.executable, args=["-m", "pincite", "mcp", str(room)], env=environment)
    with connected(command) as assistant:
        assert assistant.call("add", paths=[str(room)], collection="room")["added"] == 2
        assert assistant.call("ask", question=QUESTION, documents=["zephyr.md"])["citations"][0]["quote"] == SECRET
        sifted = assistant.call("ask", question="Which contracts must be paid within 30 days?", collection="room")
        assert [own["reason"] for own in sifted["matches"]] == ["10 days ≤ 30 days", "47 days > 30 days"]
        with ZipFile(room / "sent.zip", "w") as archive:
            archive.writestr("packed.md", CONTRACT)
        first, again = (assistant.call("ask", question=QUESTION, documents=["sent.zip"])["citations"] for _ in "12")
        assert first == again and first[0]["quote"] == SECRET and not list(scratch.rglob("packed.md"))
        (room / "link.md").symlink_to(tmp_path / "outside.md")
        for path in ("../outside.md", str(tmp_path / "outside.md"), str(tmp_path / "missing.md"), "link.md", str(room)):
            assert assistant.call("add", paths=[path])["error"] == "file_not_allowed", path
        assert assistant.call("read", document="missing.md")["error"] == "file_not_found"


def test_a_long_list_comes_in_pages_that_lose_nothing():
    entries = [{"quote": "x" * size} for size in (10, PAGE_CHARACTERS + 1, *[900] * 50)]
    seen, offset = [], 0
    while offset is not None:
        reply = page("entries", entries, offset)
        seen, offset = [*seen, reply["entries"]], reply.get("next_offset")
    assert [entry for own in seen for entry in own] == entries and len(seen) == 5


def test_no_other_command_loads_the_sdk():
    script = "import sys, pincite.api.routes.assistants, pincite.cli.commands.mcp; print('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
