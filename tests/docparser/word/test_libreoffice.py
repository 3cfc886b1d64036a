import http.server
import threading
import zipfile

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.docparser.parser import DocParser
from pincite.docparser.readers.word.alignment import align
from pincite.docparser.readers.word.libreoffice import read_legacy
from pincite.docparser.readers.word.rendition import decode_rendition, encode_rendition, make_rendition
from pincite.docparser.source import source_of
from pincite.model.errors import InputError
from pincite.model.settings import Settings
from tests.docparser.word.files import paragraph, run, write_docx

SETTINGS = Settings(libreoffice_timeout=90)


@given(st.text("ab甲 \n", max_size=80), st.text("ab甲 ", max_size=80))
def test_alignment_takes_equal_characters_once(text, printed):
    pairs = [(char, at) for char, at in zip(text, align(text, printed).tolist(), strict=True) if at >= 0]
    assert all(printed[at] == char for char, at in pairs)
    assert len({at for _, at in pairs}) == len(pairs)


def test_alignment_follows_a_row_over_a_page_break():
    text = "Delivery within thirty days of the order\tPenalty of one per cent a week"
    printed = "Delivery within thirty Penalty of one - 7 - HEADER days of the order per cent a week"
    found = align(text, printed)
    assert [found[text.index(word)] for word in ("days", "Penalty", "per")] == [
        printed.index(word) for word in ("days", "Penalty", "per")
    ]


def test_alignment_steps_over_a_footnote_that_shares_words():
    text = "Notice goes to the Limited Partners in writing.\n1 Limited Partners may waive it."
    printed = "Notice goes to the 1 Limited Partners may waive it. 7 Limited Partners in writing."
    found = align(text, printed, [(text.index("1"), len(text))])
    assert (found[text.index("L")], found[text.rindex("L")]) == (printed.rindex("L"), printed.index("L"))


@pytest.mark.libreoffice
def test_rendition_boxes_the_second_of_two_equal_paragraphs(tmp_path):
    clause = run("Payment is due in ") + "<w:del><w:r><w:delText>ninety</w:delText></w:r></w:del>" + run("sixty days.")
    path = write_docx(tmp_path / "file", paragraph(clause) + paragraph(clause, "<w:pageBreakBefore/>"))
    parse = DocParser(SETTINGS).parse(source_of([path]))
    rendition = decode_rendition(encode_rendition(make_rendition(path, parse, SETTINGS)))
    start = parse.text.rindex("sixty")
    [box] = rendition.geometry.boxes(start, start + 5)
    page = pymupdf.open(stream=rendition.pdf)[1]
    assert (box.page, len(rendition.pages)) == (2, 2)
    assert box.bbox == pytest.approx(tuple(page.search_for("sixty")[0]), abs=1)
    assert "ninety" not in page.get_text()


@pytest.mark.libreoffice
def test_linked_content_is_not_fetched(tmp_path):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)
            return False

    (tmp_path / "other.txt").write_text("Another file")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        odf, kind = "urn:oasis:names:tc:opendocument:xmlns", "application/vnd.oasis.opendocument.text"
        prefixes = f'xmlns:o="{odf}:office:1.0" xmlns:t="{odf}:text:1.0" xmlns:d="{odf}:drawing:1.0"'
        sections = "".join(
            f'<t:section t:name="{name}"><t:section-source x:href="{target}"/><t:p>Stored</t:p></t:section>'
            for name, target in (("a", f"{url}/a.txt"), ("b", (tmp_path / "other.txt").as_uri()))
        )
        with zipfile.ZipFile(tmp_path / "odt", "w") as file:
            file.writestr("mimetype", kind)
            file.writestr(
                "META-INF/manifest.xml",
                f'<m:manifest xmlns:m="{odf}:manifest:1.0"><m:file-entry m:full-path="/" m:media-type="{kind}"/>'
                '<m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>',
            )
            file.writestr(
                "content.xml",
                f'<o:document-content {prefixes} xmlns:x="http://www.w3.org/1999/xlink"><o:body><o:text>{sections}'
                f'<t:p><d:frame><d:image x:href="{url}/b.png"/></d:frame></t:p></o:text></o:body></o:document-content>',
            )
        picture = rf'{{\field{{\*\fldinst INCLUDEPICTURE "{url}/c.png" \\d}}{{\fldrslt }}}}'
        (tmp_path / "rtf").write_text(rf"{{\rtf1\ansi Stored{picture}\par}}")
        flows = [read_legacy(tmp_path / name, SETTINGS) for name in ("odt", "rtf")]
        server.shutdown()
    assert [{block.lines[0].text for block in flow.blocks} for flow in flows] == [{"Stored"}] * 2
    assert asked == []


@pytest.mark.libreoffice
def test_conversion_has_a_deadline(tmp_path):
    (tmp_path / "rtf").write_text(r"{\rtf1 Text\par}")
    with pytest.raises(InputError, match="PINCITE_LIBREOFFICE_TIMEOUT"):
        read_legacy(tmp_path / "rtf", Settings(libreoffice_timeout=0.001))


def test_an_encrypted_doc_is_named(tmp_path):
    (tmp_path / "doc").write_bytes(b"\xd0\xcf\x11\xe0".ljust(512) + b"\xec\xa5" + bytes(9) + b"\x01" + bytes(500))
    with pytest.raises(InputError, match="password"):
        read_legacy(tmp_path / "doc", SETTINGS)
