import zipfile
from datetime import datetime
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from pincite.docparser.readers.sheets.cell_formats import shown_value
from pincite.language.numerals import parse_chinese
from pincite.model.errors import InputError
from tests.docparser.documents import cells, only_table, parse_file, parse_text, texts
from tests.docparser.word.files import OFFICE

CAPITALS = "[DBNum2][$-804]General"


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1250000, '0\\.0,"万元"', "125.0万元"),
        (1250000, '0!.0,"万"', "125.0万"),
        (86000, '0"."0000"万元"', "8.6000万元"),
        (350000000, '0\\.00,,"亿"', "3.50亿"),
        (1336000, CAPITALS + '"元整"', "壹佰叁拾叁万陆仟元整"),
        (100500, CAPITALS, "壹拾万零伍佰"),
        (0.035, "[<1]0.0%;0.00", "3.5%"),
        (2500000, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "2.5M"),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5K"),
        (0, '#,##0;(#,##0);"-"', "-"),
        (0, "#,##0", "0"),
        (1234.5, '_-[$€-2]\\ * #,##0.00_-;\\-[$€-2]\\ * #,##0.00_-;_-* "-"??_-;_-@_-', "€ 1,234.50"),
        (42, "00000", "00042"),
        (5551234, "000-0000", "555-1234"),
        (1.5, "# ?/?", "1 1/2"),
        (0.125, "# ?/8%", "12 4/8%"),
        (0.5, "#.##", "0.5"),
        (1200, "0.00E+00", "1200"),
        (7, ";;;", ""),
        (7, "@", "7"),
        ("30", '@"天"', "30天"),
        (datetime(2026, 9, 1), 'yyyy"年"m"月"', "2026年9月"),
        (datetime(2026, 9, 1), "mmm-yy", "Sep-2026"),
        (datetime(2026, 9, 1, 9, 30), 'yyyy"年"m"月"d"日"h:mm"前"', "2026年9月1日9:30前"),
        (datetime(2026, 9, 1, 9, 30), "m/d/yy h:mm", "2026-09-01 09:30:00"),
    ],
)
def test_custom_formats(value, number_format, text):
    assert shown_value(value, number_format) == text


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**12 - 1), st.text('0#?.,%;/ "\\[]<1@ymdhE+', max_size=10))
def test_numbers_survive_their_formats_and_no_format_raises(number, number_format):
    assert parse_chinese(shown_value(number, CAPITALS)) == number
    assert Decimal(shown_value(number / 100, "#,##0.00").replace(",", "")) * 100 == number
    for value in (number, -number / 7, datetime(2026, 9, 1), "text"):
        assert isinstance(shown_value(value, number_format), str)


def saved(tmp_path, book, change=lambda name, text: text, **added):
    book.save(tmp_path / "plain")
    with zipfile.ZipFile(tmp_path / "plain") as plain, zipfile.ZipFile(tmp_path / "file", "w") as file:
        for name in plain.namelist():
            file.writestr(name, change(name, plain.read(name).decode()))
        for name, text in added.items():
            file.writestr(name, text)
    return parse_file(tmp_path / "file")


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_what_is_struck_or_hidden_is_left_out_and_comments_are_read(tmp_path):
    book = workbook(["Item", "Cost", "Days"], ["Old", 1, 2], ["Gone", 3, 4], ["Pump", 5, None])
    sheet = book.active
    sheet.row_dimensions[2].hidden = sheet.column_dimensions["B"].hidden = True
    sheet["A3"].font = sheet["C3"].font = Font(strike=True)
    sheet["C4"] = CellRichText(TextBlock(InlineFont(strike=True), "30"), "45")
    sheet["C4"].comment = Comment("From the order.", "Buyer")
    sheet.oddFooter.left.text, sheet.oddFooter.right.text = "Quote Q-17", "Page &P"
    parse = saved(tmp_path, book)
    assert cells(parse) == [["Item", "Days"], ["Pump", "45"]]
    assert texts(parse, "footnote", "furniture") == ["[Comment] C4: From the order.", "Quote Q-17"]
    assert [note.code for note in parse.warnings] == ["comments", "hidden_cells", "struck_text"]


@pytest.mark.parametrize(("number", "text"), [(31, "2025年3月4日"), (57, "2025年3月"), (58, "3月4日")])
def test_built_in_chinese_dates(tmp_path, number, text):
    book = workbook(["截止", 45720])
    book.active["B1"].number_format = "0.00"
    parse = saved(tmp_path, book, lambda _, xml: xml.replace('numFmtId="2"', f'numFmtId="{number}"'))
    assert cells(parse) == [["截止", text]]


def test_a_row_number_beyond_any_sheet_is_refused(tmp_path):
    with pytest.raises(InputError, match="more rows"):
        saved(tmp_path, workbook(["Item"], ["Desk"]), lambda _, xml: xml.replace('<row r="2"', '<row r="1e99"'))


def test_a_strict_workbook_with_a_text_box(tmp_path):
    def strict(name, xml):
        for family in ("spreadsheetml", "officeDocument"):
            xml = xml.replace(f"{OFFICE}/{family}/2006/", f"http://purl.oclc.org/ooxml/{family}/")
        return xml

    parts = {
        "xl/worksheets/_rels/sheet1.xml.rels": f'<Relationships xmlns="{OFFICE}/package/2006/relationships">'
        '<Relationship Id="d" Type="x/drawing" Target="../drawings/d.xml"/></Relationships>',
        "xl/drawings/d.xml": '<wsDr xmlns="d"><sp><p><r><t>Valid for 21 days.</t></r></p></sp></wsDr>',
    }
    parse = saved(tmp_path, workbook(["Item", "Price"], ["Desk", 310]), strict, **parts)
    assert parse.text == "Sheet\nItem\tPrice\nDesk\t310\nValid for 21 days."


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (("36000,50", "1,500"), ("36000.50", "1.500")),
        (("46.000,50 €", "1.500"), ("46,000.50 €", "1,500")),
        (("46 000,50", "-12,5%"), ("46,000.50", "-12.5%")),
        (("36,000", "1,500.25"), ("36,000", "1,500.25")),
        (("1.500", "24.03.2025"), ("1.500", "24.03.2025")),
    ],
)
def test_decimal_commas_are_judged_by_their_column(tmp_path, written, read):
    parse = parse_text(tmp_path, "No;Item;Amount\n1.1;Advance;{}\n1.2;Rest;{}\n".format(*written))
    assert cells(parse)[1:] == [["1.1", "Advance", read[0]], ["1.2", "Rest", read[1]]]
    assert bool(parse.warnings) == (written != read)


@pytest.mark.parametrize(
    ("above", "headers"),
    [
        ("# Exported: 2025-03-24\n# Source: ERP\n", 1),
        ("Exported:,2025-03-24,\n", 1),
        ("Schedule,,\n\n", 1),
        ("Details,,Values\n", 2),
    ],
)
def test_lines_above_the_header(tmp_path, above, headers):
    parse = parse_text(tmp_path, f"{above}Milestone,Share,Amount\nAdvance,30%,46000.50\nDelivery,70%,72000.25\n")
    assert cells(parse)[headers - 1] == ["Milestone", "Share", "Amount"]
    assert (parse.format, sum(row.header for row in only_table(parse).rows)) == ("csv", headers)
