import pytest

from pincite import Library
from pincite.shards.furniture import telling_furniture
from tests.docparser.documents import PROSE, Pdf, parse_text, texts, wrapped
from tests.docparser.word.files import paragraph, run, write_docx


@pytest.mark.parametrize("contents", [False, True])
@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("{0}. Milestone {0}", "The fee is USD {0},000."),
        ("第{0}条 阶段 {0}", "费用为{0}万元。"),
        ("{0}. Lot {0}", "Fee: {0}00"),
    ],
)
def test_headings_that_end_in_a_number_are_no_contents(tmp_path, heading, text, contents):
    listed = "Contents\n" + "".join(f"{heading.format(n)} ...... {n}\n" for n in range(1, 6)) if contents else ""
    body = "\n".join(f"{heading}\n{text}".format(n) for n in range(1, 6))
    assert "\n".join(texts(parse_text(tmp_path, listed + body), "title", "paragraph")) == body


def test_a_price_list_with_leaders_is_no_contents(tmp_path):
    parse = parse_text(tmp_path, "Fees\nSurvey ........ 200\nDesign ........ 450\nPermit ........ 900\nTax is extra.")
    assert texts(parse, "furniture") == []


@pytest.mark.parametrize("depth", [12, 150])
def test_a_deep_list_loses_nothing(tmp_path, depth):
    items = "".join(f"{'  ' * level}- item {level}\n" for level in range(depth))
    text = parse_text(tmp_path, f"# A\n\n## B\n\n{items}\n## C\n\nNotice is 45 days.").text
    assert f"item {depth - 1}" in text and text.endswith("Notice is 45 days.")


def test_unclosed_tags_and_text_after_the_end_lose_nothing(tmp_path):
    page = "<html><body>" + "<font><div>Line." * 3000 + "</body></html><p>Last."
    assert parse_text(tmp_path, page).text == "Line.\n" * 3000 + "Last."


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("保证金：□不收取 ■收取", "保证金：□不收取 ☑收取"),
        ("■接受联合体。\n□不接受联合体。", "☑接受联合体。\n□不接受联合体。"),
        ("Bond: ○ No ● Yes", "Bond: ☐ No ☑ Yes"),
        ("■ Pumps.\n■ Valves.", "■ Pumps.\n■ Valves."),
        ("● 二○二○年起。", "● 二○二○年起。"),
    ],
)
def test_a_filled_box_beside_an_empty_one_is_a_tick(tmp_path, written, read):
    assert parse_text(tmp_path, written).text == read


@pytest.mark.parametrize(
    "footer", ["Page {} of 3 | Account 4471 0098", "Account 4471 0098 - {} -", "Account 4471 0098 {}"]
)
def test_running_lines_are_kept_once_and_without_page_numbers(tmp_path, footer):
    pdf = Pdf()
    for number in (1, 2, 3):
        pdf.write(72, 40, "The Supplier")
        pdf.lines(200 + 40 * number, wrapped(f"Lot {number * 7}. {PROSE * number}"))
        pdf.write(72, 800, footer.format(number))
        pdf.new_page()
    parse = pdf.parse(tmp_path)
    spans = [span for each in telling_furniture(parse.text, parse.sections).values() for span in each]
    assert [parse.text[start:end] for start, end in spans] == ["Account 4471 0098"]


def test_a_header_can_be_asked_about_and_compared(tmp_path):
    body = paragraph("1. The fee is GBP 2,100.") + '<w:sectPr><w:headerReference r:id="header"/></w:sectPr>'
    old, new = (write_docx(tmp_path / f"{n}.docx", body, header=paragraph(f"Bank account 4471{n}")) for n in (10, 99))
    with Library(tmp_path / "home", embedder="none") as library:
        assert library.ask("What is the bank account?", old).passages[0].text == "Bank account 447110"
        (change,) = library.compare(old, new).comparisons[0].changes
    assert (change.nature, change.new.cited_text) == ("substantive", "Bank account 447199")


def test_a_stored_document_is_read_afresh_by_a_newer_parser(tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text("The fee is GBP 2,100.")
    with Library(tmp_path / "home", embedder="none") as library:
        with monkeypatch.context() as older:
            older.setattr("pincite.docparser.source.VERSION_MARK", "00000001")
            stored = library.add(path)
        (citation,) = library.ask("What is the fee?", stored.document_id).citations
        assert citation.parse_id != stored.parse_id
        assert library.parse(stored.document_id, parse_id=stored.parse_id).text == "The fee is GBP 2,100."


def test_a_new_comment_is_shown_in_a_comparison(tmp_path):
    clause = run("1. The Buyer shall pay in 30 days.")
    comments = f'<w:comment w:id="0">{paragraph("We need 60 days.")}</w:comment>'
    old = write_docx(tmp_path / "a.docx", paragraph(clause))
    new = write_docx(
        tmp_path / "b.docx", paragraph(clause + '<w:r><w:commentReference w:id="0"/></w:r>'), comments=comments
    )
    with Library(tmp_path / "home", embedder="none") as library:
        (change,) = library.compare(old, new).comparisons[0].changes
    assert (change.kind, change.new.cited_text) == ("added", "[Comment] We need 60 days.")
