import json
from pathlib import Path

import pytest

from pincite.api.schemas import CheckBody


@pytest.mark.parametrize("words", [["check"], ["ask", "How long is the warranty period?"]])
def test_an_unreadable_file_is_a_note_only_on_request(command, words):
    Path("good.txt").write_text("1. The warranty period is 24 months.\n")
    Path("bad.pdf").write_bytes(b"%PDF-1.7 and no more")
    status, _, errors = command(*words, "good.txt", "bad.pdf")
    assert (status, "bad.pdf" in errors) == (1, True)
    status, output, _ = command(*words, "good.txt", "bad.pdf", "--skip-unreadable", "--json")
    (note,) = (note for note in json.loads(output)["notes"] if note["code"] == "file_skipped")
    assert (status, note["message"].startswith("bad.pdf was left out.")) == (0, True)
    assert command(*words, "bad.pdf", "--skip-unreadable")[0] == 1


def test_the_option_changes_a_requests_identity_only_when_it_is_set():
    plain, skipping = (CheckBody(type="check", document_ids=["a"], skip_unreadable=each) for each in (False, True))
    assert repr(plain) == "CheckBody(document_ids=['a'], webhook_url=None, type='check')" != repr(skipping)
