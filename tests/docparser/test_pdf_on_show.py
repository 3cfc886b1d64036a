"""A PDF is read as a person sees it."""

import math

import pymupdf
import pytest

from tests.docparser.documents import PROSE, Pdf, assert_well_formed, cells, printed_under, texts, wrapped

SENTENCE = "The Buyer shall pay within 3045 days after receipt."
PAID = "The Buyer shall pay within 45 days after receipt."


def codes(parse):
    return [note.code for note in parse.warnings]


def area(pdf, words):
    return pdf.page.search_for(words)[0]


def _two_lines(page, box):
    for y in (95.8, 97.6):
        page.draw_line((box.x0, y), (box.x1, y), width=0.4)


STRIKES = {
    "line": lambda page, box: page.draw_line((box.x0, 96.8), (box.x1, 96.8), color=(1, 0, 0), width=0.6),
    "bar": lambda page, box: page.draw_rect((box.x0, 96.4, box.x1, 97.1), color=None, fill=(0, 0, 1)),
    "double": _two_lines,
    "comment": lambda page, box: page.add_strikeout_annot(box),
}


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("way", STRIKES)
def test_struck_words_are_left_out(tmp_path, way, rotation):
    pdf = Pdf()
    pdf.write(72, 100, SENTENCE)
    STRIKES[way](pdf.page, area(pdf, "30"))
    pdf.page.draw_line((area(pdf, "45").x0, 101.2), (area(pdf, "45").x1, 101.2))
    pdf.page.set_rotation(rotation)
    parse = pdf.parse(tmp_path)
    assert (parse.text, codes(parse)) == (PAID, ["struck_text"])
    start = parse.text.index("45")
    assert printed_under(tmp_path / "stored", parse, start, start + 2) == {"4": 1, "5": 1}


def test_a_struck_line_does_not_part_its_paragraph_and_a_rule_strikes_nothing(tmp_path):
    pdf, lines = Pdf(), wrapped(PROSE * 2)
    pdf.lines(100, lines)
    pdf.page.draw_line((72, 112), (72 + pymupdf.get_text_length(lines[1]), 112))
    pdf.write(200, 300, "Crossed by a border")
    pdf.page.draw_line((50, 297), (550, 297))
    parse = pdf.parse(tmp_path)
    assert texts(parse, "paragraph") == [" ".join([lines[0], *lines[2:]]), "Crossed by a border"]


def test_a_struck_row_leaves_its_table(tmp_path):
    pdf = Pdf()
    pdf.table(100, [72, 200, 330], [["Item", "Price"], ["Pump", "700"], ["Valve", "90"]])
    for words in ("Pump", "700"):
        pdf.page.add_strikeout_annot(area(pdf, words))
    parse = pdf.parse(tmp_path)
    assert_well_formed(parse)
    assert cells(parse) == [["Item", "Price"], ["Valve", "90"]]


def _white_picture(page, box):
    pixels = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 8, 8))
    pixels.clear_with(255)
    page.insert_image(box, pixmap=pixels, keep_proportion=False)


def _white_comment(page, box):
    patch = page.add_rect_annot(box)
    patch.set_colors(stroke=(1, 1, 1), fill=(1, 1, 1))
    patch.set_border(width=0)
    patch.update()


COVERS = {
    "paint": lambda page, box: page.draw_rect(box, color=None, fill=(1, 1, 1)),
    "tint": lambda page, box: page.draw_rect(box, color=None, fill=(1, 1, 0.8)),
    "picture": _white_picture,
}


@pytest.mark.parametrize(("old", "new"), [("3045", "4500"), ("3", "7")])
@pytest.mark.parametrize("way", COVERS)
def test_words_typed_over_others_are_read_instead(tmp_path, way, old, new):
    pdf = Pdf()
    pdf.write(72, 100, SENTENCE)
    COVERS[way](pdf.page, box := area(pdf, old))
    pdf.write(box.x0, 100, new)
    parse = pdf.parse(tmp_path)
    assert (parse.text, codes(parse)) == (SENTENCE.replace(old, new), ["hidden_text"])


@pytest.mark.parametrize("cover", [_white_comment, lambda page, box: page.draw_rect(box, fill=(0, 0, 0))])
def test_blacked_out_or_whited_out_words_are_left_out(tmp_path, cover):
    pdf = Pdf()
    pdf.write(72, 100, SENTENCE)
    cover(pdf.page, area(pdf, "3045"))
    assert pdf.parse(tmp_path).text == "The Buyer shall pay within days after receipt."


def test_shading_highlights_and_white_on_dark_hide_nothing(tmp_path):
    pdf = Pdf()
    pdf.write(72, 100, PAID)
    pdf.page.add_highlight_annot(area(pdf, "45 days"))
    pdf.page.draw_rect(area(pdf, "Buyer"), color=None, fill=(1, 1, 0), fill_opacity=0.4)
    pdf.page.draw_rect((60, 180, 400, 210), fill=(0, 0, 0.4))
    pdf.write(72, 200, "Prices are fixed.", color=(1, 1, 1))
    pdf.page.insert_image((60, 280, 180, 310), pixmap=_dark(), keep_proportion=False)
    pdf.write(72, 300, "Tax is extra.", color=(1, 1, 1))
    parse = pdf.parse(tmp_path)
    assert (parse.text, codes(parse)) == (f"{PAID}\nPrices are fixed.\nTax is extra.", [])


def _dark():
    pixels = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 8, 8))
    pixels.clear_with(30)
    return pixels


@pytest.mark.parametrize(
    "paint", [{"color": (1, 1, 1)}, {"color": (0.99,) * 3}, {"render_mode": 3}, {"fill_opacity": 0}]
)
def test_invisible_words_are_left_out(tmp_path, paint):
    pdf = Pdf()
    pdf.write(72, 100, PAID)
    pdf.write(72, 130, "A fee of 900 is due.", **paint)
    parse = pdf.parse(tmp_path)
    assert (parse.text, codes(parse)) == (PAID, ["hidden_text"])


def _box_picture(ticked):
    with pymupdf.open() as scratch:
        page = scratch.new_page(width=10, height=10)
        _draw_box(page, 0.5, 0.5, ticked)
        return page.get_pixmap(dpi=300)


def _draw_box(page, x, y, ticked):
    page.draw_rect((x, y, x + 9, y + 9), width=0.7)
    if ticked:
        page.draw_polyline([(x + 1.5, y + 5), (x + 4, y + 8), (x + 8, y + 1.5)], closePath=False)


def _cross_box(page, x, y, ticked):
    corners = [(x, y), (x + 9, y), (x + 9, y + 9), (x, y + 9)]
    for start, end in [(0, 1), (1, 2), (2, 3), (3, 0), *[(0, 2), (1, 3)] * ticked]:
        page.draw_line(corners[start], corners[end], width=0.7)


def _glyph_box(page, x, y, ticked, drawn):
    page.insert_text((x - 1, y + 9), "□", fontname="china-s", fontsize=11)
    if ticked and drawn:
        page.draw_polyline([(x + 1.5, y + 5), (x + 4, y + 8), (x + 8, y + 1.5)], closePath=False)
    elif ticked:
        page.insert_text((x, y + 8), "√", fontname="china-s", fontsize=9)


BOXES = {
    "lines": _draw_box,
    "cross": _cross_box,
    "picture": lambda page, x, y, ticked: page.insert_image((x, y, x + 10, y + 10), pixmap=_box_picture(ticked)),
    "filled": lambda page, x, y, ticked: page.draw_rect((x, y, x + 9, y + 9), fill=(0, 0, 0) if ticked else None),
    "ticked by hand": lambda *place: _glyph_box(*place, drawn=True),
    "overprinted": lambda *place: _glyph_box(*place, drawn=False),
}


@pytest.mark.parametrize("way", BOXES)
def test_drawn_ticks_are_read(tmp_path, way):
    pdf = Pdf()
    pdf.write(72, 100, "Bond:")
    for x, caption, ticked in ((120, "none", False), (180, "required", True)):
        BOXES[way](pdf.page, x, 91, ticked)
        pdf.write(x + 14, 100, caption)
    assert pdf.parse(tmp_path).text.replace("□", "☐").replace(" ", "") == "Bond:☐none☑required"


def test_drawn_bullets_are_no_ticks(tmp_path):
    pdf = Pdf()
    pdf.page.draw_circle((76, 96), 4, fill=(0, 0, 0))
    pdf.page.draw_rect((72, 132, 80, 140), fill=(0, 0, 0))
    pdf.lines(100, ["Pumps", "Valves"], x=90, step=40)
    assert pdf.parse(tmp_path).text == "Pumps\nValves"


@pytest.mark.parametrize(("x", "every"), [(40, 1), (560, 1), (40, 5)])
def test_line_numbers_stay_out_of_sentences(tmp_path, x, every):
    pdf, lines = Pdf(), wrapped(PROSE * 9)
    pdf.lines(100, lines)
    for number in range(every, len(lines) + 1, every):
        pdf.write(x, 85 + 15 * number, str(number))
    assert pdf.parse(tmp_path).text == (PROSE * 9).strip()


def test_paragraph_numbers_in_the_margin_are_kept(tmp_path):
    pdf = Pdf()
    for number in range(1, 6):
        pdf.write(50, 60 + 40 * number, str(number))
        pdf.lines(60 + 40 * number, wrapped(PROSE))
    assert texts(pdf.parse(tmp_path), "paragraph") == [f"{number} {PROSE.strip()}" for number in range(1, 6)]


@pytest.mark.parametrize("english_first", [False, True])
def test_two_languages_side_by_side_stay_whole(tmp_path, english_first):
    pdf, chinese = Pdf(), "卖方应当将货物运至现场，并在买方验收签字之前为货物投保，费用由卖方承担。"
    for y in (100, 190):
        pdf.lines(y, [chinese[:19], chinese[19:]], x=310 if english_first else 60)
        pdf.lines(y, wrapped(PROSE, 225), x=60 if english_first else 310)
    assert cells(pdf.parse(tmp_path)) == [[chinese, PROSE.strip()][:: -1 if english_first else 1]] * 2


def test_two_languages_go_on_over_a_page_break(tmp_path):
    pdf, chinese = (
        Pdf(),
        "卖方应当将货物运至现场，并在买方验收签字之前为货物投保，费用由卖方承担，保险单应当交给买方保管，不得转让给任何第三人。",
    )
    left, right = [chinese[at : at + 19] for at in range(0, len(chinese), 19)], wrapped(PROSE + PROSE[:60] + "it.", 225)
    for y, part in ((650, slice(3)), (150, slice(3, None))):
        pdf.lines(y, left[part], x=60)
        pdf.lines(y, right[part], x=310)
        pdf.new_page()
    assert cells(pdf.parse(tmp_path)) == [[chinese, " ".join(right)]]


def test_a_patch_is_found_among_shaded_lines(tmp_path):
    pdf = Pdf()
    for number, text in enumerate(["First.", "Second.", SENTENCE, "Fourth.", "Fifth."]):
        pdf.page.draw_rect((70, 88 + 30 * number, 500, 104 + 30 * number), color=None, fill=(1, 1, 1))
        pdf.write(72, 100 + 30 * number, text)
    COVERS["paint"](pdf.page, area(pdf, "30"))
    assert PAID in pdf.parse(tmp_path).text


@pytest.mark.parametrize("mark", [":", ""])
def test_side_headings_stay_whole(tmp_path, mark):
    pdf, names = Pdf(), [["Liquidation", "Preference"], ["Board"], ["Right of", "First", "Refusal"]]
    for y, name in zip((100, 160, 220), names, strict=True):
        pdf.lines(y, [*name[:-1], name[-1] + mark], bold=True)
        pdf.lines(y, wrapped(PROSE, 340), x=180)
    assert cells(pdf.parse(tmp_path)) == [[" ".join(name) + mark, PROSE.strip()] for name in names]


@pytest.mark.parametrize("paint", [{"color": (0.8, 0.8, 0.8)}, {"color": (1, 0, 0), "fill_opacity": 0.2}])
def test_a_level_watermark_is_furniture(tmp_path, paint):
    pdf = Pdf()
    pdf.lines(100, wrapped(PROSE))
    pdf.write(200, 108, "Copy for reviewer 12", size=12, **paint)
    pdf.write(72, 300, "Pale words by themselves are text.", **paint)
    assert texts(pdf.parse(tmp_path), "paragraph") == [PROSE.strip(), "Pale words by themselves are text."]


@pytest.mark.parametrize(("ring", "turned"), [(True, True), (False, True), (True, False)])
def test_a_seal_stays_out_of_the_lines_under_it(tmp_path, ring, turned):
    pdf, red = Pdf(), (0.9, 0.1, 0.1)
    pdf.lines(300, ["甲方：远山机电有限公司", "日期：二〇二六年三月"], x=330, step=24)
    for at, char in enumerate("远山机电有限公司"):
        angle = math.radians(200 - 31 * at)
        place = pymupdf.Point(400 + 38 * math.cos(angle), 310 - 38 * math.sin(angle))
        pdf.write(*place, char, color=red, morph=(place, pymupdf.Matrix((math.degrees(angle) - 90) * turned)))
    pdf.write(378, 335, "合同章", color=red)
    if ring:
        pdf.page.draw_circle((400, 310), 58, color=red)
    parse = pdf.parse(tmp_path)
    assert texts(parse, "paragraph") == ["甲方：远山机电有限公司", "日期：二〇二六年三月"]
    assert texts(parse, "furniture") == ["远山机电有限公司合同章"]


@pytest.mark.parametrize("turn", [90, 270])
def test_a_turned_table_is_read_by_its_own_rows(tmp_path, turn):
    rows = [["Item", "Count", "Price"], ["Steel door", "12", "640"], ["Roof light", "6", "980"]]
    inner, pdf = Pdf(), Pdf()
    inner.table(100, [72, 200, 300, 400], rows)
    pdf.lines(100, wrapped(PROSE))
    pdf.page.show_pdf_page(
        pymupdf.Rect(200, 200, 340, 550), inner.document, clip=pymupdf.Rect(60, 90, 410, 230), rotate=turn
    )
    pdf.write(72, 700, "Prices include tax.")
    parse = pdf.parse(tmp_path)
    assert cells(parse) == rows
    assert [section.section_type for section in parse.sections] == ["paragraph", "table", "paragraph"]


def test_vertical_chinese_is_read_down_and_from_the_right(tmp_path):
    pdf, columns = Pdf(), [[*"租金於每月", "15", *"日前支付。"], [*"押金為六萬元。"]]
    for x, column in zip((500, 470), columns, strict=True):
        pdf.lines(100, column, x=x, step=13)
    assert pdf.parse(tmp_path).text.replace("\n", "") == "租金於每月15日前支付。押金為六萬元。"


def test_a_footnote_without_a_rule_does_not_cut_a_sentence(tmp_path):
    pdf, lines = Pdf(), wrapped(PROSE * 3)
    pdf.lines(690, lines[:3])
    pdf.write(72, 760, "* Charges are refunded on request.", size=8)
    pdf.new_page()
    pdf.lines(80, lines[3:])
    parse = pdf.parse(tmp_path)
    assert (texts(parse, "paragraph"), len(texts(parse, "footnote"))) == ([(PROSE * 3).strip()], 1)


@pytest.mark.parametrize("shift", [-29, -3, 1, 4, 7, 13])
def test_letters_that_spell_nothing_are_not_read_as_text(tmp_path, shift):
    pdf = Pdf()
    pdf.write(72, 100, PAID)
    pdf.new_page()
    pdf.lines(
        100,
        [
            "".join(char if char == " " else chr(33 + (ord(char) + shift - 33) % 94) for char in line)
            for line in wrapped(PROSE, 300)
        ],
    )
    parse = pdf.parse(tmp_path)
    assert (parse.text, codes(parse)) == (PAID, ["page_not_read"])


@pytest.mark.parametrize(
    "text",
    [
        "Der Auftragnehmer verpflichtet sich, die Geschäftsräume wöchentlich zu reinigen und zu prüfen.",
        "Wykonawca zobowiazuje sie do wykonania przedmiotu umowy zgodnie z obowiazujacymi przepisami prawa.",
        "HDMI USB VGA DDR SSD NVMe PCIe RJ45 SFP QSFP BMC IPMI TPM UEFI RAID JBOD SAS SATA GPU CPU LCD KVM PDU UPS",
    ],
)
def test_other_languages_and_abbreviations_are_not_garbled(tmp_path, text):
    pdf = Pdf()
    pdf.write(20, 100, text, size=8, fontname="helv")
    assert pdf.parse(tmp_path).text == text


def test_the_fields_of_a_dynamic_form_are_read(tmp_path):
    pdf = Pdf()
    pdf.write(72, 100, "Please wait...")
    field = '<field name="p"><caption><value><text>Price</text></value></caption></field>'
    parts = [f"<xdp><template>{field}</template>", "<datasets><data><f><p>412,000</p></f></data></datasets></xdp>"]
    numbers = [pdf.document.get_new_xref() for _ in parts]
    for number, part in zip(numbers, parts, strict=True):
        pdf.document.update_object(number, "<<>>")
        pdf.document.update_stream(number, part.encode())
    packets = "".join(f"(part){number} 0 R" for number in numbers)
    pdf.document.xref_set_key(pdf.document.pdf_catalog(), "AcroForm", f"<</Fields[]/XFA[{packets}]>>")
    pdf.document.xref_set_key(pdf.document.pdf_catalog(), "NeedsRendering", "true")
    parse = pdf.parse(tmp_path)
    assert (parse.text, codes(parse)) == ("Please wait...\nPrice: 412,000", ["part_not_read"])
