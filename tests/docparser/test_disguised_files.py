"""Ordinary files that are not what their names say, and content that is easy to misread or to lose."""

import base64
import subprocess

import openpyxl
import pytest

from tests.docparser.documents import Pdf, cells, parse_file, parse_text
from tests.docparser.word.files import paragraph, run, write_docx

PAGE = (
    "<html><body><p class=MsoNormal>第一条 质保期为<st1:unit w:st='on'>两年</st1:unit>。<o:p></o:p></p></body></html>"
)
ARCHIVE = (
    'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="part"\r\n\r\n--part\r\n'
    "Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n"
    f"{base64.b64encode(PAGE.encode('gbk')).decode()}\r\n--part--\r\n"
)


def codes(parse):
    return [note.code for note in parse.warnings]


@pytest.mark.parametrize(
    "source",
    [PAGE, ARCHIVE, f'<?xml version="1.0"?>\n<!-- made -->{PAGE}', f"<DOCUMENT>\n<TYPE>EX-10\n<TEXT>\n{PAGE}</TEXT>"],
    ids=["word", "archive", "xhtml", "filing"],
)
def test_a_web_page_reads_as_shown_in_any_wrapping(tmp_path, source):
    assert parse_text(tmp_path, source).text == "第一条 质保期为两年。"


def test_hidden_and_struck_text_of_a_page_is_reported(tmp_path):
    hidden = "<div style='display: none'><div>a</div>b</div>"
    parse = parse_text(tmp_path, f"<html>{hidden}<nav>Home</nav><p>Pay in <del>30</del> 45 days.")
    assert (parse.text, codes(parse)) == ("Home\nPay in 45 days.", ["hidden_text", "struck_text"])


def test_markdown_keeps_products_and_headings_after_a_hard_space(tmp_path):
    assert parse_text(tmp_path, "#\xa0Size\n\nIt is 5*3*2 m, *at most*.").text == "Size\nIt is 5*3*2 m, at most."


def test_a_raised_mark_never_joins_a_number(tmp_path):
    raised = '<w:vertAlign w:val="superscript"/>'
    word = write_docx(tmp_path / "word", paragraph(run("Pay $100") + run("1", raised) + run("2", raised)))
    pdf = Pdf()
    pdf.write(72, 100, "Pay $100")
    pdf.write(118.6, 96, "12", size=7)
    parses = [parse_file(word), pdf.parse(tmp_path), parse_text(tmp_path, "Pay $100<sup>12</sup>")]
    assert [parse.text for parse in parses] == ["Pay $100¹²"] * 3


def test_markup_or_a_nul_in_a_cell_leaves_a_table_a_table(tmp_path):
    parse = parse_text(tmp_path, "Item,Share\n<b>Deposit</b>,30%\nRest\0,70%\n")
    assert cells(parse) == [["Item", "Share"], ["<b>Deposit</b>", "30%"], ["Rest", "70%"]]


@pytest.mark.parametrize(("text", "encoding"), [("Fee: €5,000. See §3.", "cp1252"), ("甲方 fee", "gbk")])
def test_a_few_wide_bytes_are_not_taken_for_another_alphabet(tmp_path, text, encoding):
    (tmp_path / "stored").write_bytes(text.encode(encoding))
    assert parse_file(tmp_path / "stored").text == text


def test_a_pdf_reports_attached_files_and_struck_text_and_bears_bytes_before_it(tmp_path):
    pdf = Pdf()
    pdf.write(72, 100, "The warranty is two years.")
    pdf.page.add_strikeout_annot(pdf.page.search_for("two years"))
    pdf.document.embfile_add("prices.csv", b"Pump,700")
    (tmp_path / "stored").write_bytes(b"junk" + pdf.document.tobytes())
    parse = parse_file(tmp_path / "stored")
    assert parse.text == "The warranty is." and {"struck_text", "part_not_read"} <= set(codes(parse))


@pytest.mark.libreoffice
def test_word_xml_is_read_as_a_word_file(tmp_path):
    head = '<?xml version="1.0"?>\n<?mso-application progid="Word.Document"?>'
    space = 'xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml"'
    parse = parse_text(tmp_path, f"{head}<w:wordDocument {space}><w:body>{paragraph('Pay.')}</w:body></w:wordDocument>")
    assert (parse.format, parse.text) == ("doc", "Pay.")


@pytest.mark.libreoffice
def test_an_excel_97_workbook_is_read_as_tables(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["项目", "金额"]), book.active.append(["押金", 5000])
    book.save(tmp_path / "old.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", "xls", "old.xlsx"], cwd=tmp_path, check=True)
    assert cells(parse_file(tmp_path / "old.xls")) == [["项目", "金额"], ["押金", "5000"]]
