from collections import Counter
from pathlib import Path

import pymupdf

from tests.docparser.documents import PROSE, Pdf, cells, only_table, printed_under, texts, wrapped

EDGES = (72, 130, 300, 520)
HEADER = ["No.", "Item", "Terms"]


def test_merged_cells_appear_once_and_a_row_is_citable(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.table(100, EDGES, [HEADER, ["1", "Bond", "USD 500"], ["^", "Fee", "USD 20"], ["Total", None, "USD 520"]])
    parse = pdf.parse(tmp_path)
    rows = only_table(parse).rows
    assert cells(parse) == [HEADER, ["1", "Bond", "USD 500"], ["Fee", "USD 20"], ["Total", "USD 520"]]
    assert [row.header for row in rows] == [True, False, False, False]
    assert (rows[1].cells[0].row_span, rows[2].cells[0].column, rows[3].cells[0].column_span) == (2, 1, 2)
    assert printed_under(tmp_path / "stored", parse, rows[2].start, rows[2].end) == Counter("FeeUSD20")


def test_wrapped_lines_join_in_a_cell_and_paragraphs_do_not(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.table(
        100,
        (72, 130, 242, 400),
        [["序号", "名称", "内容"], ["1", "投标人要求澄清招标文\n件的时间", "金额：一万元\n形式：保函"]],
    )
    assert cells(pdf.parse(tmp_path))[1] == ["1", "投标人要求澄清招标文件的时间", "金额：一万元\n形式：保函"]


def test_a_table_is_joined_over_pages(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.table(650, EDGES, [HEADER, ["1", "Bond", "USD 500"], ["2", "Delivery", "within thirty days of the"]])
    pdf.new_page()
    pdf.table(90, EDGES, [HEADER, ["", "", "order"], ["3", "Warranty", "Two years"]])
    pdf.new_page()
    pdf.table(90, EDGES, [["4", "Law", "England"]])
    parse = pdf.parse(tmp_path)
    assert [row[0] for row in cells(parse)] == ["No.", "1", "2", "3", "4"]
    assert cells(parse)[2][2] == "within thirty days of the order"
    assert texts(parse, "furniture") == ["No. Item Terms"]


def test_a_new_table_on_the_next_page_stays_apart(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.table(650, EDGES, [HEADER, ["1", "Bond", "USD 500"]])
    pdf.new_page()
    pdf.table(90, (72, 220, 520), [["Party", "Address"], ["Buyer", "Leeds"]])
    assert len(texts(pdf.parse(tmp_path), "table")) == 2


def test_a_statement_without_rules_keeps_each_figure_in_its_column(tmp_path: Path) -> None:
    pdf = Pdf()
    rows = [["", "2025", "2024"], ["Assets", "", ""], ["Cash", "$1,944", "$1,786"], ["Stock", "905", "(802)"]]
    rows += [["Loans", "", "77"], ["Land", "12", "11"], ["Total", "$2,861", "$1,072"]]
    for at, (label, *figures) in enumerate(rows):
        y = 100 + 14 * at
        if at % 2:  # shading, with the narrow spacer cells that filings have
            for x0, x1 in ((70, 340), (340, 342), (342, 430), (430, 432), (432, 520)):
                pdf.page.draw_rect((x0, y - 10, x1, y + 4), color=None, fill=(0.8, 0.9, 1))
        pdf.write(72, y, label, 10)
        for right, figure in zip((425, 515), figures, strict=True):
            pdf.write(right - 80, y, "$" * figure.startswith("$"), 10)
            pdf.write(right - pymupdf.get_text_length(figure.lstrip("$"), fontsize=10), y, figure.lstrip("$"), 10)
    parse = pdf.parse(tmp_path)
    assert [[cell.replace("$ ", "$") for cell in row] for row in cells(parse)] == rows
    assert [row.header for row in only_table(parse).rows][:2] == [True, False]


def test_rows_are_found_where_only_columns_are_ruled(tmp_path: Path) -> None:
    pdf = Pdf()
    pdf.table(100, (72, 300, 520), [["Item", "Price"], ["Pump\nValve\nPipe", "100\n200\n300"]], height=60)
    assert cells(pdf.parse(tmp_path))[1:] == [["Pump", "100"], ["Valve", "200"], ["Pipe", "300"]]


def test_hanging_numbers_and_a_framed_paragraph_are_no_tables(tmp_path: Path) -> None:
    pdf, y = Pdf(), 100.0
    for number in ("A.", "B.", "C."):
        pdf.write(72, y, number)
        y = pdf.lines(y, wrapped(PROSE, 410), x=110) + 8
    pdf.page.draw_rect((60, 80, 540, y))
    assert texts(pdf.parse(tmp_path), "paragraph") == [f"{number}. {PROSE.strip()}" for number in "ABC"]
