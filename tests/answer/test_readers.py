"""What every reader must do. The language model is a stand-in that replies as a good one would."""

import pytest

from tests.asking import Desk, document, quotes
from tests.scripted_model import CHAT, replying
from tests.servers import recorded, scripted_server

TEXT = document(
    "# Article 1 Payment",
    "The Buyer shall pay each invoice within 30 days.",
    "# Article 2 Warranty",
    "The warranty period is 24 months.",
    "# Article 3 Law",
    "This Agreement is governed by the law of Ohio.",
)
WARRANTY = "How long is the warranty period?"


@pytest.fixture
def server():
    with scripted_server() as server:
        server.replies = {"/v1/models": [recorded("models")], CHAT: [replying("value", "24 months", words="24 months")]}
        yield server


@pytest.fixture(params=["extractive", "language model"])
def desk(request, tmp_path, server):
    return Desk(tmp_path, **({"llm_url": server.url} if request.param == "language model" else {}))


def test_a_value_is_typed_and_stands_in_its_exact_quote(desk):
    answer = desk.ask(WARRANTY, TEXT)
    assert (answer.status, answer.value.kind, answer.value.normal) == ("answered", "duration", 24)
    assert answer.answer.startswith("24 months — The warranty period is 24 months. [1]")
    first = answer.citations[0]
    assert [first.cited_text[a - first.start : b - first.start] for a, b in first.value_spans] == ["24 months"]
    assert 0.6 <= answer.confidence < 1
    assert "24 months" in answer.passages[0].text


def test_what_is_not_there_is_not_answered_and_the_closest_passages_are_kept(desk, server):
    server.replies[CHAT] = [replying("absent")]
    answer = desk.ask("Who audits the pension fund?", TEXT)
    assert answer.status != "answered" and answer.value is None
    assert (answer.confidence is None) == (not answer.citations)
    assert answer.passages


def test_a_place_that_does_not_exist_needs_no_reader(desk, server):
    assert desk.ask("What does Article 9 say?", TEXT).status == "not_found"
    assert server.sent(CHAT) == []


def test_each_document_gets_its_own_answer(desk, server):
    server.replies[CHAT] = [
        lambda r: replying("value", "months", words="36 months" if "36" in str(r["messages"][1]) else "24 months")(r)
    ]
    files = desk.add(TEXT, "a.md"), desk.add(TEXT.replace("24", "36"), "b.md")
    answer = desk.ask("How long is the warranty period in each contract?", *files)
    assert [part.value.normal for part in answer.parts] == [24, 36]
    assert len(quotes(answer)) == 2
    assert answer.usage.calls == len(server.sent(CHAT))


def test_raising_in_the_callback_ends_the_reading(desk):
    def cancel(progress):
        if progress.stage == "answer":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        desk.questions.ask(WARRANTY, [desk.add(TEXT)], on_progress=cancel)
