from email.message import EmailMessage

import pytest

from pincite.docparser.display.pictures import render_page
from pincite.model.errors import InputError
from tests.docparser.documents import cells, headings, parse_file, parse_text, texts
from tests.docparser.sent.files import write_msg, write_zip
from tests.docparser.word.files import OFFICE


@pytest.mark.parametrize(
    ("charset", "transfer"), [("utf-8", "quoted-printable"), ("gb2312", "base64"), ("gbk", "8bit")]
)
def test_an_email_is_decoded(tmp_path, charset, transfer):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "buyer@example.com", "补充通知"
    mail.set_content("总价为五万元。", charset=charset, cte=transfer)
    mail.add_attachment(b"%PDF-1.7\n%", maintype="application", subtype="pdf", filename="附件.pdf")
    (tmp_path / "file").write_bytes(mail.as_bytes())
    parse = parse_file(tmp_path / "file")
    assert parse.text == "From: buyer@example.com\nSubject: 补充通知\nAttachments: 附件.pdf\n总价为五万元。"
    assert (parse.format, [note.code for note in parse.warnings]) == ("eml", ["attachments"])


def test_an_email_is_read_once_and_with_its_tables(tmp_path):
    mail = EmailMessage()
    mail["From"] = "buyer@example.com"
    mail.set_content("Pump 700 650")
    mail.add_alternative("<table><tr><td>Pump<td><s>700</s> 650</table>", subtype="html")
    assert parse_text(tmp_path, mail.as_string()).text == "From: buyer@example.com\nPump\t650"


def test_a_memo_is_no_email(tmp_path):
    assert parse_text(tmp_path, "From: Legal\nTo: Sales\nSubject: Terms\n\nPay in 30 days.").format == "text"


def test_an_outlook_message(tmp_path):
    parse = parse_file(write_msg(tmp_path / "file", "Order", "The price is €500.", "terms.txt", b"Pay in 30 days."))
    assert (parse.format, parse.text) == ("msg", "Subject: Order\nAttachments: terms.txt\nThe price is €500.")


def test_a_deck_is_read_in_the_order_of_its_slides(tmp_path):
    def shape(words, y=0, kind="", properties=""):
        place = f"<nvSpPr><nvPr>{kind and f'<ph type={kind!r}/>'}</nvPr></nvSpPr>"
        place += f'<spPr><xfrm><off x="0" y="{y}"/></xfrm></spPr>'
        return (
            f"<sp>{place}<txBody>{''.join(f'<p>{properties}<r><t>{each}</t></r></p>' for each in words)}</txBody></sp>"
        )

    def slide(shapes, show=1):
        return f'<sld xmlns="p" show="{show}"><cSld><spTree>{shapes}</spTree></cSld></sld>'

    def links(kind, *names):
        listed = "".join(f'<Relationship Id="{name}" Type="x/{kind}" Target="{name}.xml"/>' for name in names)
        return f"<Relationships>{listed}</Relationships>"

    row = "".join(f"<tc><txBody><p><r><t>{words}</t></r></p></txBody></tc>" for words in ("Pump", "700"))
    numbered = shape(["We build.", "We test."], 100, properties='<pPr><buAutoNum type="arabicPeriod"/></pPr>')
    entries = "".join(f'<sldId r:id="{name}"/>' for name in "bca")
    parts = {
        "ppt/presentation.xml": f'<p xmlns:r="{OFFICE}/officeDocument/2006/relationships">'
        f"<sldIdLst>{entries}</sldIdLst></p>",
        "ppt/_rels/presentation.xml.rels": links("slide", *"abc"),
        "ppt/_rels/b.xml.rels": links("notesSlide", "notes"),
        "ppt/a.xml": slide(f"<graphicFrame><tbl><tr>{row}</tr></tbl></graphicFrame>"),
        "ppt/b.xml": slide(
            f"<grpSp>{shape(['Tax is extra.'], 900000)}</grpSp>{numbered}{shape(['Offer'], 500, 'title')}"
        ),
        "ppt/c.xml": slide(shape(["Our margin"]), show=0),
        "ppt/notes.xml": slide(shape(["Speak slowly."], kind="body")),
    }
    parse = parse_file(write_zip(tmp_path / "file", parts))
    assert parse.text == "Offer\n1. We build.\n2. We test.\nTax is extra.\nSpeak slowly.\nPump\t700"
    assert (texts(parse, "footnote"), [note.code for note in parse.warnings]) == (["Speak slowly."], ["hidden_slides"])


def test_an_ofd_file_has_pages_tables_and_boxes(tmp_path):
    def text(x, y, words, steps=""):
        code = f'<TextCode X="0" Y="4" DeltaX="{steps}">{words}</TextCode>'
        return f'<TextObject Boundary="{x} {y} 99 6" Size="4">{code}</TextObject>'

    grid = "M 0 0 L 80 0 L 80 20 L 0 20 L 0 0 M 40 0 L 40 20 M 0 10 L 80 10"
    placed = [(27, 52, "名称"), (67, 52, "单价"), (27, 62, "水泵"), (67, 62, "USD 700")]
    content = text(25, 20, "第一条 金额") + text(25, 30, "金额为735元。", "g 3 4 g 3 2 4")
    parts = {
        "OFD.xml": "<OFD><DocBody><DocRoot>/Doc_0/Document.xml</DocRoot></DocBody></OFD>",
        "Doc_0/Document.xml": '<Document><CommonData><TemplatePage ID="9" BaseLoc="Frame.xml"/></CommonData>'
        '<Pages><Page BaseLoc="Page.xml"/></Pages></Document>',
        "Doc_0/Frame.xml": f'<Page><PathObject Boundary="25 50 80 20">'
        f"<AbbreviatedData>{grid}</AbbreviatedData></PathObject></Page>",
        "Doc_0/Page.xml": f'<Page><Template TemplateID="9"/>{content}{"".join(text(*each) for each in placed)}</Page>',
    }
    parse = parse_file(path := write_zip(tmp_path / "file", parts))
    assert (headings(parse), texts(parse, "paragraph")) == ([("art1", "第一条 金额")], ["金额为735元。"])
    assert (parse.format, cells(parse)) == ("ofd", [["名称", "单价"], ["水泵", "USD 700"]])
    (box,) = parse.geometry.boxes(0, 1)
    assert box.bbox[0] == pytest.approx(25 / 25.4 * 72, abs=0.5)
    assert render_page([path], 1, [box], 36).startswith(b"\x89PNG")
    with pytest.raises(InputError, match="damaged"):
        parse_file(write_zip(path, parts | {"Doc_0/Page.xml": f"<Page>{text('x', 0, '甲')}</Page>"}))
