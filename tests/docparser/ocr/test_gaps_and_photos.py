from pathlib import Path

import pymupdf
import pytest

from pincite.docparser.parser import DocParser
from pincite.docparser.source import source_of
from pincite.model.settings import Settings
from tests.docparser.documents import parse_file

TEXT = "The confidential period under this Agreement is fifteen months, and the fee for it is 470 dollars."


@pytest.mark.ocr
def test_unmapped_ligatures_and_digits_are_filled_in(tmp_path):
    with pymupdf.open() as pdf:
        page, font = pdf.new_page(), pymupdf.Font("tiro")
        number = page.insert_font("own", fontbuffer=font.buffer)
        page.insert_text((50, 100), printed := TEXT.replace("fi", "ﬁ"), fontname="own", fontsize=12)
        known = sorted(set(printed) - set("ﬁ7"))
        pairs = "\n".join(f"<{font.has_glyph(ord(char)):04x}> <{ord(char):04x}>" for char in known)
        ranges = f"1 begincodespacerange <0000> <ffff> endcodespacerange {len(known)} beginbfchar\n{pairs}\nendbfchar"
        pdf.update_stream(
            int(pdf.xref_get_key(number, "ToUnicode")[1].split()[0]), f"begincmap {ranges} endcmap".encode()
        )
        pdf.save(path := tmp_path / "file.pdf")
    assert [note.code for note in parse_file(path).warnings] == ["picture_not_read"]
    parse = DocParser(Settings()).parse(source_of([path]))
    assert (parse.text, parse.warnings) == (TEXT, ())


@pytest.mark.ocr
def test_a_heic_photo_is_read():
    path = Path(__file__).parent / "photo.heic"
    assert "240 cartons" in DocParser(Settings()).parse(source_of([path])).text
