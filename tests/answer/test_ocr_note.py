from pincite.shards.document import OpenDocument
from tests.asking import document


def test_one_note_names_all_the_citations_whose_numbers_were_read_by_ocr(desk, monkeypatch):
    monkeypatch.setattr(OpenDocument, "is_ocr", lambda *_: True)
    text = document(
        "# 1. Payment", "The deposit is 30% of the price.", "# Schedule 1", "The deposit is 20% of the price."
    )
    answer = desk.ask("Does Section 1 agree with Schedule 1?", text)
    (note,) = (note for note in answer.notes if note.code == "ocr_number")
    assert "[1] [2]" in note.message
