"""Homes that releases wrote. Each release that changes a stored format adds one, and none is ever replaced."""

import shutil
from pathlib import Path

import pytest

from pincite import Library


@pytest.mark.parametrize("archive", sorted((Path(__file__).parent / "homes").glob("*.zip")), ids=lambda path: path.stem)
def test_a_released_home_opens_whole(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path / "old")
    with Library(tmp_path / "old") as library:
        stored = {document.name: document for document in library.documents()}
        for document in stored.values():
            assert "The deposit is USD 4,800." in library.parse(document, parse_id=document.parse_id).text
            assert library.boxes(document, 0, 8, parse_id=document.parse_id)[0].page == 1
        answer = library.ask("Does this amount appear in it?", stored["lease.docx"], conversation="talk")
    assert (len(stored), answer.answer[:22]) == (2, "Yes, USD 4,800 appears")
