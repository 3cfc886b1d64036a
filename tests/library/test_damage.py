"""Stored files that were damaged after they were written."""

import shutil
from pathlib import Path

import pytest

from pincite import Library, PinciteError
from tests.service.samples import CONTRACT, PAYMENT

DAMAGES = {"cut": lambda data: data[:100], "changed": lambda data: data.replace(b"45 days", b"95 days")}


def spoil(folder, pattern, damage="changed"):
    for file in folder.rglob(pattern):
        data = file.read_bytes()
        file.unlink(), file.write_bytes(DAMAGES[damage](data))


@pytest.fixture
def stored(tmp_path):
    (tmp_path / "supply.txt").write_text(CONTRACT)
    with Library() as library:
        return library.add(tmp_path / "supply.txt")


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("by_path", [True, False])
def test_a_parse_is_restored_from_its_source(tmp_path, stored, damage, by_path):
    spoil(tmp_path, "document.parse", damage)
    with Library() as library:
        answer = library.ask(PAYMENT, tmp_path / "supply.txt" if by_path else stored)
    assert "45 days" in answer.answer and answer.citations[0].parse_id == stored.parse_id


def test_a_parse_that_comes_out_differently_is_replaced_and_the_old_one_is_refused(tmp_path, stored):
    spoil(tmp_path, "document.parse")
    with Library(label_patterns=(r"clause=Term (\d+)",)) as library:
        with pytest.raises(PinciteError, match=r"supply\.txt was damaged.*Try again"):
            library.ask(PAYMENT, stored.document_id)
        assert library.ask(PAYMENT, stored.document_id).citations[0].parse_id != stored.parse_id
        with pytest.raises(PinciteError) as refusal:
            library.parse(stored.document_id, parse_id=stored.parse_id)
    assert refusal.value.code == "parse_damaged"


def test_a_damaged_source_never_stands_in_for_a_damaged_parse(tmp_path, stored):
    spoil(tmp_path, "document.parse"), spoil(tmp_path / "home", "*.txt")
    with Library() as library, pytest.raises(PinciteError, match="Add the file again"):
        library.ask(PAYMENT, stored.document_id)


@pytest.mark.libreoffice
def test_a_damaged_rendition_is_made_again(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "homes/0.1.0.zip", tmp_path / "old")
    spoil(tmp_path / "old", "word.rendition", "cut")
    with Library(tmp_path / "old") as library:
        (word,) = (document for document in library.documents() if document.name == "lease.docx")
        assert library.boxes(word, 0, 8, parse_id=word.parse_id)[0].page == 1
