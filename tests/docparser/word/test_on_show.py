import pytest

from tests.docparser.documents import parse_file, texts
from tests.docparser.word.files import OFFICE, cell, paragraph, run, table, write_docx


def codes(parse):
    return [note.code for note in parse.warnings]


def math(tag, **parts):
    inner = (
        f"<m:{name}>{text if '<' in text else f'<m:r><m:t>{text}</m:t></m:r>'}</m:{name}>"
        for name, text in parts.items()
    )
    return f"<m:{tag}>{''.join(inner)}</m:{tag}>"


def field(instruction, result=""):
    begin, middle, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{middle + run(result) if result else ''}{end}"


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        (math("f", num="1", den="365"), "1/365"),
        ("<m:r><m:t>2</m:t></m:r>" + math("f", num="1", den="2"), "2 1/2"),
        (math("f", num="A-B", den="B"), "(A-B)/B"),
        (math("sSup", e="10", sup="6"), "10⁶"),
        (math("sSup", e=math("d", e="1+r"), sup="n"), "(1+r)^n"),
        (math("sSub", e="P", sub="0"), "P_0"),
        (math("rad", deg="3", e="27"), "³√(27)"),
    ],
)
def test_an_equation_keeps_its_parts_apart(tmp_path, equation, text):
    content = f'{run("Rate: ")}<m:oMath xmlns:m="{OFFICE}/officeDocument/2006/math">{equation}</m:oMath>'
    assert parse_file(write_docx(tmp_path / "file", paragraph(content))).text == f"Rate: {text}"


def test_a_fraction_in_a_field_keeps_its_bar(tmp_path):
    content = run("Add 1") + field("EQ \\f(1,2)") + run("%.")
    assert parse_file(write_docx(tmp_path / "file", paragraph(content))).text == "Add 1 1/2%."


@pytest.mark.parametrize("struck", ["<w:strike/>", "<w:dstrike/>", '<w:rStyle w:val="Deleted"/>'])
def test_struck_words_are_left_out(tmp_path, struck):
    body = paragraph(run("Pay in ") + run("60", struck) + run("90 days.")) + paragraph(run("No others.", struck))
    styles = '<w:style w:styleId="Deleted"><w:rPr><w:strike/></w:rPr></w:style>'
    parse = parse_file(write_docx(tmp_path / "file", body, styles=styles))
    assert (parse.text, codes(parse)) == ("Pay in 90 days.", ["struck_text"])


def test_white_words_are_left_out_only_on_white(tmp_path):
    white = run("White.", '<w:color w:val="FFFFFF"/>')
    body = paragraph(run("Black. ") + white) + paragraph(white, '<w:shd w:fill="000080"/>')
    parse = parse_file(write_docx(tmp_path / "file", body + table(cell(paragraph(white)) + cell("Cell"))))
    assert (parse.text, codes(parse)) == ("Black.\nWhite.\nWhite.\tCell", ["hidden_text"])


def test_a_comment_follows_its_paragraph_as_a_marked_footnote(tmp_path):
    body = paragraph(run("Pay in 30 days.") + '<w:r><w:commentReference w:id="4"/></w:r>') + paragraph("Tax is extra.")
    comments = f'<w:comment w:id="4">{paragraph("We need")}{paragraph("60 days.")}</w:comment>'
    parse = parse_file(write_docx(tmp_path / "file", body, comments=comments))
    assert parse.text == "Pay in 30 days.\n[Comment] We need 60 days.\nTax is extra."
    assert (len(texts(parse, "footnote")), codes(parse)) == (1, ["comments"])


def test_a_header_keeps_its_account_and_loses_its_page_number(tmp_path):
    header = paragraph(run("Order HX-17 ") + field("PAGE", "3")) + paragraph("6222020200112233")
    header += paragraph(run("Page ") + field("PAGE", "3") + run(" of ") + field("NUMPAGES", "9"))
    body = paragraph("Pay now.") + '<w:sectPr><w:headerReference r:id="header"/></w:sectPr>'
    parse = parse_file(write_docx(tmp_path / "file", body, header=header))
    assert texts(parse, "furniture") == ["Order HX-17", "6222020200112233"]
