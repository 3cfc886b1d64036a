from collections import Counter
from pathlib import Path

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pincite.docparser.readers.pdf.symbols import symbol_table
from tests.docparser.documents import (
    PROSE,
    Pdf,
    assert_well_formed,
    headings,
    parse_file,
    printed_under,
    texts,
    wrapped,
)

ASTRAL = "\U00020bb7"


def map_character(pdf: Pdf, char: str, utf16: str) -> None:
    """Makes Helvetica's `char` stand for another character, so that no special font is needed."""
    cmap = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap 1 begincodespacerange <00> <FF> "
        f"endcodespacerange 1 beginbfchar <{ord(char):02X}> <{utf16}> endbfchar endcmap end end"
    )
    xref = pdf.document.get_new_xref()
    pdf.document.update_object(xref, "<<>>")
    pdf.document.update_stream(xref, cmap.encode())
    pdf.document.xref_set_key(pdf.page.get_fonts()[0][0], "ToUnicode", f"{xref} 0 R")


@settings(max_examples=25)
@given(
    words=st.lists(st.text("abcdefgh0123~", min_size=1, max_size=9), min_size=40, max_size=90),
    rotation=st.sampled_from([0, 90, 180, 270]),
    cropped=st.booleans(),
    data=st.data(),
)
def test_boxes_cover_exactly_the_span(
    tmp_path: Path, words: list[str], rotation: int, cropped: bool, data: st.DataObject
) -> None:
    pdf, lines = Pdf(), wrapped(" ".join(["a~b", *words]), 200)
    pdf.lines(600, lines[:3], step=11.5)
    pdf.new_page()
    pdf.lines(200, lines[3:] or ["more"], step=11.5)
    map_character(pdf, "~", "D842DFB7")
    for page in pdf.document:
        page.set_cropbox(pymupdf.Rect(30, 50, 560, 800) if cropped else page.mediabox)
        page.set_rotation(rotation)
    parse = pdf.parse(tmp_path)
    assert parse.text.startswith(f"a{ASTRAL}b")
    assert_well_formed(parse)
    start = data.draw(st.integers(0, len(parse.text) - 1))
    end = data.draw(st.integers(start + 1, len(parse.text)))
    assert printed_under(tmp_path / "stored", parse, start, end) == Counter("".join(parse.text[start:end].split()))


@pytest.mark.parametrize("rotation", [0, 90])
def test_text_set_sideways_reads_in_order(tmp_path: Path, rotation: int) -> None:
    pdf, lines = Pdf(), wrapped(PROSE * 3, 680)
    for at, line in enumerate(lines):
        pdf.write(100 + 15 * at, 770, line, rotate=90)
    pdf.page.set_rotation(rotation)
    parse = pdf.parse(tmp_path)
    assert parse.text == (PROSE * 3).strip()
    assert len(parse.geometry.boxes(0, len(parse.text))) == len(lines)
    assert printed_under(tmp_path / "stored", parse, 4, 12) == Counter("supplier")


def test_a_paragraph_is_whole_across_pages_and_furniture_follows_it(tmp_path: Path) -> None:
    pdf, lines = Pdf(), wrapped(PROSE * 9)
    for page in range(3):
        if page:
            pdf.new_page()
        pdf.write(72, 40, "Supply Agreement", size=9)
        pdf.lines(300, lines[page * 6 : page * 6 + 6 if page < 2 else None])
        pdf.write(270, 810, f"Page {page + 1} of 3", size=9)
    parse = pdf.parse(tmp_path)
    assert texts(parse, "paragraph") == [(PROSE * 9).strip()]
    assert len(texts(parse, "furniture")) == 6
    assert parse.geometry.pages(parse.sections[1].start, parse.sections[1].end) == (1, 2, 3)


def test_chinese_lines_join_without_a_space_and_form_lines_stay_apart(tmp_path: Path) -> None:
    pdf, sentence = Pdf(), "投标人应当按照招标文件的要求编制投标文件并对其真实性负责，" * 5 + "否则无效。"
    y = pdf.lines(100, [sentence[at : at + 40] for at in range(0, len(sentence), 40)], step=22)
    pdf.lines(y, ["金额：壹万元", "期限：三十日"], step=22)
    assert texts(pdf.parse(tmp_path), "paragraph") == [sentence, "金额：壹万元", "期限：三十日"]


def test_a_reference_at_the_start_of_a_line_is_no_label(tmp_path: Path) -> None:
    pdf = Pdf()
    lines = wrapped(PROSE * 3)[:4]
    pdf.lines(100, [*lines, "(30) days after notice is given."])
    assert texts(pdf.parse(tmp_path), "paragraph") == [" ".join([*lines, "(30) days after notice is given."])]


def test_two_columns_read_in_order(tmp_path: Path) -> None:
    pdf, text = Pdf(), (PROSE * 5).strip()
    lines = wrapped(text, 210)
    pdf.write(230, 80, "General Conditions", size=16, bold=True)
    pdf.lines(120, lines[:11])
    pdf.lines(120, lines[11:], x=310)
    assert pdf.parse(tmp_path).text == f"General Conditions\n{text}"


@pytest.mark.parametrize("shift", [0, 0.3])
def test_overprinted_bold_counts_once(tmp_path: Path, shift: float) -> None:
    pdf = Pdf()
    pdf.write(72, 100, "Payment terms")
    pdf.write(72, 130, "Net thirty days.")
    pdf.write(72 + shift, 100, "Payment terms")
    assert pdf.parse(tmp_path).text == "Payment terms\nNet thirty days."


def test_a_watermark_is_furniture(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.lines(300, wrapped(PROSE * 3))
    pdf.write(150, 400, "DRAFT", size=60, morph=(pymupdf.Point(150, 400), pymupdf.Matrix(45)))
    parse = pdf.parse(tmp_path)
    assert (texts(parse, "paragraph"), texts(parse, "furniture")) == ([(PROSE * 3).strip()], ["DRAFT"])


def test_a_footnote_follows_the_paragraph_that_it_interrupts(tmp_path: Path) -> None:
    pdf, lines = Pdf(), wrapped(PROSE * 5)
    pdf.lines(620, lines[:5])
    pdf.page.draw_line((72, 720), (216, 720))
    pdf.write(72, 732, "1 As defined in the order.", size=8)
    pdf.new_page()
    pdf.lines(100, lines[5:])
    parse = pdf.parse(tmp_path)
    assert [section.section_type for section in parse.sections] == ["paragraph", "footnote"]


def test_type_and_bookmarks_mark_unnumbered_headings(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.write(220, 80, "Supply Agreement", size=18, bold=True)
    y = pdf.lines(120, wrapped(PROSE * 2))
    for title, size, bold in (
        ("Delivery", 14, True),
        ("Packing", 11, True),
        ("Payment", 14, True),
        ("Late fees", 11, False),
    ):
        pdf.write(72, y + 20, title, size, bold)
        y = pdf.lines(y + 45, wrapped(PROSE * 2))
    pdf.document.set_toc([[1, "Late fees", 1]])
    ids = [section_id for section_id, _ in headings(pdf.parse(tmp_path))]
    assert ids == ["h-delivery", "h-delivery/h-packing", "h-payment", "h-payment/h-late-fees"]


def test_private_use_ticks_survive(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.write(72, 100, "~ required")
    map_character(pdf, "~", "F052")
    assert pdf.parse(tmp_path).text == "☑ required"
    assert "\uf0a3\uf052".translate(symbol_table("ABCDEF+Wingdings 2")) == "☐☑"
    assert "\uf0fe o".translate(symbol_table("Wingdings-Regular")) == "☑ ☐"


def test_form_fields_and_comments_are_read(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.lines(100, ["Amount:", "Insured:", "Bonded:"], step=30)
    kinds = (pymupdf.PDF_WIDGET_TYPE_TEXT, pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_CHECKBOX)
    for at, (kind, value) in enumerate(zip(kinds, ("USD 500", True, False), strict=True)):
        widget = pymupdf.Widget()
        widget.field_type, widget.field_name, widget.field_value, widget.text_fontsize = kind, f"f{at}", value, 11
        widget.rect = pymupdf.Rect(125, 89 + 30 * at, 140 if at else 250, 104 + 30 * at)
        pdf.page.add_widget(widget)
    pdf.page.add_text_annot((400, 100), "Agreed by phone")
    parse = pdf.parse(tmp_path)
    assert texts(parse, "paragraph") == ["Amount: USD 500", "Insured: ☑", "Bonded: ☐"]
    assert texts(parse, "footnote") == ["[Comment] Agreed by phone"]


def test_each_page_is_judged_for_ocr_by_itself(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.lines(200, wrapped(PROSE))
    pdf.picture((72, 30, 140, 90))  # a logo
    pdf.new_page()
    pdf.picture((0, 0, 595, 842))
    pdf.new_page()
    pdf.lines(100, wrapped(PROSE * 2))
    pdf.picture((72, 300, 520, 600))
    pdf.new_page()
    pdf.picture((0, 0, 595, 842))
    pdf.write(72, 400, "Read by an earlier program.", render_mode=3)
    pdf.new_page()
    parse = pdf.parse(tmp_path)
    assert [page.source for page in parse.pages] == ["text", "failed", "text", "ocr", "text"]
    assert [(note.code, note.page) for note in parse.warnings] == [("page_not_read", 2), ("picture_not_read", 3)]
    assert [parse.text[start:end] for start, end in parse.ocr_spans] == ["Read by an earlier program."]
    assert parse_file(tmp_path / "stored", redo_ocr=True).pages[3].source == "failed"


def test_a_stamped_scan_is_not_taken_for_a_background(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.picture((0, 0, 595, 842))
    pdf.lines(100, wrapped(PROSE * 12))
    pdf.new_page()
    pdf.picture((0, 0, 595, 842))
    pdf.lines(300, wrapped(PROSE))
    assert [(note.code, note.page) for note in pdf.parse(tmp_path).warnings] == [("picture_not_read", 2)]


def test_a_garbled_page_is_reported(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.write(72, 200, "A sound page.")
    pdf.new_page()
    pdf.write(72, 200, "~~~~ ~~~~~ ~~~~")
    map_character(pdf, "~", "E123")
    assert [(note.code, note.page) for note in pdf.parse(tmp_path).warnings] == [("page_not_read", 2)]


def test_one_form_on_every_page_is_no_furniture(tmp_path: Path) -> None:
    pdf, bodies = Pdf(), [f"The goods of lot {lot} are packed in crates." for lot in range(1, 9)]
    for lot, body in enumerate(bodies):
        if lot:
            pdf.new_page()
        pdf.write(72, 40, "Packing list", size=9)
        pdf.write(72, 300, body)
    parse = pdf.parse(tmp_path)
    assert " ".join(texts(parse, "paragraph")) == " ".join(bodies)
    assert texts(parse, "furniture") == ["Packing list"] * 8
