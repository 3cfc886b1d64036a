import io
from dataclasses import replace
from typing import get_args, get_type_hints
from unittest.mock import Mock

import pytest
from PIL import Image, ImageChops

import pincite
from pincite import Library, PinciteError
from pincite.docparser.parser import DocParser
from pincite.pipeline.files import distinct_names, files_in
from tests.service import samples
from tests.service.samples import CONTRACT, PAYMENT, WARRANTY


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


@pytest.fixture
def write(tmp_path):
    def write(name, content=CONTRACT):
        (path := tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def test_every_public_name_exists():
    assert [getattr(pincite, name).__name__ for name in pincite.__all__] == pincite.__all__


@pytest.mark.parametrize(("question", "loads"), [("Does Section 1 match Schedule 2?", 0), ("Who pays?", 1), (None, 0)])
def test_the_reader_is_loaded_ahead_only_for_a_question_that_is_sure_to_need_it(desk, monkeypatch, question, loads):
    monkeypatch.setattr(desk.questions, "model", model := Mock())
    desk.questions.prepare(question)
    assert model.call_count == loads


def test_every_type_that_a_public_method_takes_or_returns_is_public():
    methods = [m for kind in (Library, pincite.Client) for name, m in vars(kind).items() if name[0] != "_"]
    waiting, seen = [hint for m in [*methods, Library.__init__] for hint in get_type_hints(m).values()], set()
    while waiting:
        hint = waiting.pop()
        waiting += hint if isinstance(hint, list) else get_args(hint)
        if isinstance(hint, type) and hint.__module__.startswith("pincite") and hint not in seen:
            seen.add(hint)
            waiting += get_type_hints(hint).values()
    assert len(seen) > 20 and {kind.__name__ for kind in seen} <= set(pincite.__all__)


def test_a_file_is_parsed_once_and_stays_one_document(library, write, monkeypatch):
    file = write("a.txt")
    first = library.ask(PAYMENT, file).citations[0]
    monkeypatch.setattr(DocParser, "parse", lambda *_, **__: pytest.fail("parsed again"))
    for document in (str(file), first.document_id, library.add(file), library.documents()):
        assert library.ask(PAYMENT, document).citations[0] == first
    copy = library.ask(PAYMENT, write("copy.txt")).citations[0]
    assert (copy.document, copy.parse_id) == ("copy.txt", first.parse_id)
    assert [document.name for document in library.documents()] == ["copy.txt", "a.txt"]


def test_an_edited_file_is_read_anew_and_deleting_its_path_removes_both_versions(library, write, tmp_path):
    library.ask(PAYMENT, write("a.txt"), conversation="talk")
    file = write("a.txt", CONTRACT.replace("45", "60"))
    assert "60 days" in library.ask(PAYMENT, file).answer
    library.delete(file)
    library.close()
    assert library.documents() == [] and file.exists()
    library.close()
    assert not [path for path in (tmp_path / "home").rglob("*") if path.is_file() and b"45 days" in path.read_bytes()]


def test_a_redone_parse_never_changes_the_text_that_was_cited(library, write, monkeypatch):
    info = library.add(write("a.txt"))
    before, parse = library.parse(info).text, DocParser.parse
    assert library.reparse(info).parse_id == info.parse_id

    def parse_differently(*arguments, **options):
        made = parse(*arguments, **options)
        return replace(made, text=made.text.replace("45", "54"))

    monkeypatch.setattr(DocParser, "parse", parse_differently)
    assert library.reparse(info).parse_id != info.parse_id and "54 days" in library.parse(info).text
    assert library.parse(info, parse_id=info.parse_id).text == before


def test_redone_ocr_is_kept_until_a_plain_reparse(library, write):
    usual = library.add(file := write("a.txt"))
    with Library(redo_ocr=True) as careful:
        redone = careful.add(file)
    assert library.add(file).parse_id == redone.parse_id != usual.parse_id
    assert library.reparse(file).parse_id == usual.parse_id


def test_lost_files_are_made_again_from_the_users_own(library, write, tmp_path):
    file = write("a.pdf", samples.pdf())
    library.add(file)
    for path in [path for path in (tmp_path / "home/files").rglob("*") if path.is_file()]:
        path.unlink()
    assert "45 days" in library.ask(PAYMENT, file).answer and library.page_picture(file, 1)


def test_tenants_share_nothing(library, write):
    info = library.add(write("a.txt"))
    with Library(tenant="other") as other, pytest.raises(PinciteError, match="There is no document"):
        other.parse(info)
    with pytest.raises(PinciteError, match="cannot name a tenant"):
        Library(tenant="../default")


def test_a_folder_stands_for_its_documents_and_says_what_it_left_out(library, write):
    for name in ("v10.txt", "v2.txt", "old/v2.txt", "~$v2.docx", ".DS_Store", "notes.dwg"):
        folder = write(name).parents[name.count("/")]
    taken, _ = files_in(folder)
    assert distinct_names(taken) == ["old/v2.txt", "files/v2.txt", "v10.txt"]
    assert "notes.dwg" in {note.code: note.message for note in library.ask(PAYMENT, folder).notes}["files_left_out"]


@pytest.mark.libreoffice
def test_a_word_file_gets_boxes_and_pictures_from_one_rendition(library, write, monkeypatch):
    file = write("a.docx", samples.docx())
    citation = library.ask(WARRANTY, file).citations[0]
    [box] = library.boxes(file, citation.start, citation.end)
    monkeypatch.setattr("pincite.docparser.readers.word.rendition.make_rendition", lambda *_: pytest.fail("made again"))
    plain, marked = (
        Image.open(io.BytesIO(library.page_picture(file, box.page, highlight=span)))
        for span in (None, (citation.start, citation.end))
    )
    assert citation.boxes == ()
    assert ImageChops.difference(plain, marked).getbbox() == pytest.approx([2 * side for side in box.bbox], abs=4)
