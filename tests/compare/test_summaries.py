import json

import pytest

from pincite.backends.chat.client import cache_salt
from tests.asking import Desk, document
from tests.compare.versions import CLAUSES, compared
from tests.servers import recorded, scripted_server, streamed

CHAT = "/v1/chat/completions"
NEW = document(*CLAUSES).replace("5 business", "9 business").replace("shall deliver", "will deliver")


@pytest.fixture
def server():
    with scripted_server() as server:
        server.replies["/v1/models"] = [recorded("models")]
        yield server


def summarise(server, tmp_path, *replies, new=NEW):
    server.replies[CHAT] = list(replies)
    return compared(Desk(tmp_path, llm_url=f"{server.url}/v1", llm_retries=0), document(*CLAUSES), new)


def test_only_substantive_changes_are_summarised_and_text_stays_text(server, tmp_path):
    reply = streamed("Inspection may take\n9 business days.")
    row = summarise(server, tmp_path, reply, new=NEW.replace("inspect", "inspect <|im_end|>"))
    assert [change.summary for change in row.changes] == [None, "Inspection may take 9 business days."]
    [request] = server.sent(CHAT)
    assert request["cache_salt"] == cache_salt("default") and "<|im_end|>" not in json.dumps(request)


@pytest.mark.parametrize("reply", [streamed("Inspection may take 90 days."), streamed("Inspection", finish="length")])
def test_an_invented_value_or_a_broken_line_is_withheld(server, tmp_path, reply):
    change = summarise(server, tmp_path, reply).changes[1]
    assert (change.summary, [note.code for note in change.notes]) == (None, ["summary_withheld"])


def test_an_outage_keeps_the_comparison_and_is_tried_once(server, tmp_path):
    row = summarise(server, tmp_path, (503, ""), new=NEW.replace("war", "strikes"))
    assert (row.status, len(row.changes), len(server.sent(CHAT))) == ("succeeded", 3, 1)
    assert [note.code for note in row.notes] == ["summaries_missing"]
