import io

import docx
import pymupdf
import pytest
from docx.shared import Pt
from lxml import etree

from pincite.docparser.parser import DocParser
from pincite.docparser.source import source_of
from pincite.model.errors import SetupError
from pincite.model.settings import Settings
from tests.docparser.documents import assert_well_formed, cells, parse_file


def picture(*lines):
    page = pymupdf.open().new_page(width=400, height=200)
    for number, line in enumerate(lines):
        page.insert_text((30, 60 + 100 * number), line, fontsize=18)
    return io.BytesIO(page.get_pixmap(dpi=110).tobytes("png"))


def parsed(document, path, settings):
    document.save(path)
    return DocParser(settings).parse(source_of([path]))


@pytest.mark.ocr
def test_pictures_are_read_in_their_place_without_what_is_cropped_away(tmp_path):
    document = docx.Document()
    document.add_paragraph("Before it.")
    shape = document.add_picture(picture("The deposit is 700 dollars.", "Cropped away."), width=Pt(400))
    etree.SubElement(shape._inline.graphic.graphicData.pic.blipFill, f"{{{docx.oxml.ns.nsmap['a']}}}srcRect", b="50000")
    document.add_picture(picture("A logo"), width=Pt(80))
    name, value = document.add_table(1, 2).rows[0].cells
    name.text = "Licence"
    value.paragraphs[0].add_run().add_picture(picture("Valid for three years"), width=Pt(250))
    parse = parsed(document, tmp_path / "file", Settings(ocr_workers=1))
    assert parse.text.startswith("Before it.\nThe deposit is 700 dollars.\nLicence")
    assert cells(parse) == [["Licence", "Valid for three years"]]
    assert parse.text[slice(*parse.ocr_spans[0])] == "The deposit is 700 dollars."
    assert (parse.format, parse.pages, parse.warnings) == ("docx", (), ())
    assert_well_formed(parse)


def test_a_picture_that_is_not_read_is_reported(tmp_path, server):
    document = docx.Document()
    document.add_picture(picture("The deposit is 700 dollars."), width=Pt(200))
    document.save(tmp_path / "file")
    with pytest.raises(SetupError, match="only pictures"):
        parse_file(tmp_path / "file")

    document.add_paragraph("After it.")
    server.replies.append(400)
    failed = parsed(document, tmp_path / "file", server.settings)
    without_engine = parse_file(tmp_path / "file")
    assert [note.code for note in (*failed.warnings, *without_engine.warnings)] == ["ocr_failed", "picture_not_read"]
    assert failed.text == without_engine.text == "After it."
