import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.docparser.readers.word.docx import read_docx
from pincite.docparser.readers.word.number_formats import format_number
from pincite.language.numerals import parse_chinese, parse_english, parse_roman
from pincite.model.errors import InputError
from pincite.model.settings import Settings
from tests.docparser.word.files import cell, paragraph, run, table, write_docx


@pytest.fixture
def read(tmp_path):
    return lambda body, **parts: read_docx(write_docx(tmp_path / "file", body, **parts), Settings())


def texts(blocks):
    return [block.lines[0].text for block in blocks]


def level(depth, style, pattern, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>{more}'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
    )


def item(list_id, depth):
    return paragraph("x", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')


def field(instruction, form=""):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin">{form}</w:fldChar></w:r><w:r><w:instrText>{instruction}</w:instrText>'
        '</w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + level(0, "chineseCountingThousand", "第%1章")
    + level(1, "decimal", "%1.%2", '<w:isLgl/><w:pStyle w:val="Clause"/>')
    + level(2, "lowerLetter", "(%3)")
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride></w:num>'
)


def test_lists_restart_continue_and_override(read):
    items = [(1, 0), (1, 1), (1, 2), (1, 2), (1, 1), (1, 2), (2, 0), (0, 0), (3, 0), (3, 0), (3, 1)]
    flow = read("".join(item(*each) for each in items), numbering=NUMBERING)
    labels = ["第一章", "1.1", "(a)", "(b)", "1.2", "(a)", "第二章", "", "第十一章", "第十二章", "12.1"]
    assert texts(flow.blocks) == [f"{label} x".strip() for label in labels]


def test_numbers_and_type_come_through_a_chain_of_styles(read):
    styles = (
        '<w:style w:styleId="Clause"><w:name w:val="heading 2"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'
        '<w:rPr><w:sz w:val="28"/></w:rPr></w:style><w:style w:styleId="Own"><w:basedOn w:val="Clause"/></w:style>'
    )
    body = paragraph(run("Term.", "<w:b/>") + run(" Two years."), '<w:pStyle w:val="Own"/>')
    [block] = read(body, numbering=NUMBERING, styles=styles).blocks
    assert (block.lines[0].text, block.lines[0].bold, block.lines[0].size) == ("1.1 Term. Two years.", 9, 14)
    assert block.level_hint == 2


@given(st.integers(1, 3999))
def test_written_numbers_read_back(count):
    assert parse_chinese(format_number(count, "chineseCountingThousand")) == count
    assert parse_chinese(format_number(count, "chineseLegalSimplified")) == count
    assert parse_english(format_number(count, "cardinalText")) == count
    assert parse_roman(format_number(count % 399 + 1, "upperRoman")) == count % 399 + 1


def test_tracked_changes_are_accepted(read):
    deleted = "<w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
    gone = item(1, 0).replace("</w:pPr>", "<w:rPr><w:del/></w:rPr></w:pPr>").replace(run("x"), deleted)
    body = (
        paragraph(run("Pay in ") + deleted + f"<w:ins>{run('45')}</w:ins>", "<w:rPr><w:del/></w:rPr>")
        + paragraph(run(" days.") + f"<w:moveFrom>{run('moved')}</w:moveFrom>")
        + gone
        + item(1, 0)
        + table("<w:trPr><w:del/></w:trPr>" + cell("old"))
    )
    flow = read(body, numbering=NUMBERING)
    assert texts(flow.blocks) == ["Pay in 45 days.", "第一章 x"]
    assert [note.code for note in flow.warnings] == ["tracked_changes"]


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F052"/><w:sym w:font="Wingdings" w:char="00A8"/></w:r>', "☑☐"),
        (field("FORMCHECKBOX", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>"), "☑"),
        (field(r"eq \o\ac(□,√)"), "☑"),
        (f"<w:sdt><w:sdtPr><w14:checkbox><w14:checked/></w14:checkbox></w:sdtPr>{run('☒')}</w:sdt>", "☑"),
        (f"<w:sdt><w:sdtContent>{run('Acme')}</w:sdtContent></w:sdt>" + run("secret", "<w:vanish/>"), "Acme"),
    ],
)
def test_controls_and_symbols(read, content, shown):
    assert texts(read(paragraph(content)).blocks) == [shown]


def test_text_boxes_notes_and_headers_follow_their_block_once(read):
    box = f"<w:pict><w:txbxContent>{paragraph('Boxed')}</w:txbxContent></w:pict>"
    twice = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    body = paragraph(run("USD 100") + f'<w:r><w:footnoteReference w:id="7"/>{twice}</w:r>')
    body += '<w:sectPr><w:headerReference r:id="header"/></w:sectPr>'
    note = f'<w:footnote w:id="7">{paragraph("Net.")}</w:footnote>'
    blocks = read(body, footnotes=note, header=paragraph("Draft")).blocks
    assert texts(blocks) == ["USD 100", "Boxed", "1 Net.", "Draft"]
    assert [block.role for block in blocks] == ["body", "body", "footnote", "furniture"]


def test_merged_and_nested_cells(read):
    first = cell("A", '<w:vMerge w:val="restart"/>') + cell("B", '<w:gridSpan w:val="2"/>')
    second = cell("<w:p/>", "<w:vMerge/>") + cell("C") + cell(table(cell("D") + cell("E")))
    [block] = read(table(first, second)).blocks
    assert [[(texts(c.paragraphs), c.column, c.column_span, c.row_span) for c in row] for row in block.rows] == [
        [(["A"], 0, 1, 2), (["B"], 1, 2, 1)],
        [(["C"], 1, 1, 1), (["D | E"], 2, 1, 1)],
    ]


def test_a_table_in_a_frame_stays_a_table(read):
    [block] = read(table(cell(table(cell("A") + cell("B"))))).blocks
    assert [texts(each.paragraphs) for each in block.rows[0]] == [["A"], ["B"]]


def test_guards(tmp_path):
    (tmp_path / "locked").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    (tmp_path / "cut").write_bytes(write_docx(tmp_path / "whole", "").read_bytes()[:300])
    write_docx(tmp_path / "entity", paragraph("&a;"), '<!DOCTYPE d [<!ENTITY a "b">]>')
    write_docx(tmp_path / "large", " " * 2**21)
    codes = {"locked": "password_protected", "cut": "corrupt_file", "entity": "unsafe_file", "large": "too_large"}
    for name, code in codes.items():
        with pytest.raises(InputError) as refusal:
            read_docx(tmp_path / name, Settings(max_unpacked_mb=1))
        assert refusal.value.code == code
