import io
import subprocess
import zipfile

import docx
import lxml.html
import openpyxl
import pytest
from lxml import etree

from pincite.compare.departures import mark_departures
from pincite.model.comparison import ComparedDocument, Comparison, Grid
from pincite.model.errors import ErrorInfo
from pincite.pipeline.operations.grid import grid_row
from pincite.reports import render_report
from tests.asking import CONTRACT, document, table
from tests.compare.versions import CLAUSES, RETURNED, compared
from tests.office_rules import office_faults

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FORMULA, MARKUP = '=HYPERLINK("http://example.invalid","x")', "<script>alert(1)</script>"
LOCKED = ComparedDocument(
    document="=1+1.pdf", document_id=None, status="failed", error=ErrorInfo("x", "It is \x01 locked.")
)


def comparison(*rows):
    return Comparison(base="base.md", base_id="base", comparisons=rows)


@pytest.fixture
def awkward(desk):
    new = document(*CLAUSES, FORMULA, MARKUP, "long " * 9000).replace("5 business", "9 business")
    return comparison(compared(desk, desk.add(document(*CLAUSES), "a.txt"), desk.add(new, "b&c.txt")), LOCKED)


def test_the_workbook_has_a_matrix_then_a_row_for_each_change_and_no_formula(awkward):
    content = render_report(awkward, "report.xlsx")
    summary, changes, notes = openpyxl.load_workbook(io.BytesIO(content), rich_text=True).worksheets
    assert [cell.value for cell in summary[1][2:]] == ["b&c.txt", "=1+1.pdf"] and summary.freeze_panes == "C2"
    assert summary["C3"].value == "5 business days → 9 business days" and "locked" in summary["D2"].value
    assert [block.text for block in changes["E2"].value if block.font.u] == ["9 business days"]
    assert str(changes["E3"].value) == FORMULA and changes["E3"].alignment.wrap_text
    assert len(changes["E5"].value) < 32767 and notes["A2"].value == "=1+1.pdf"
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        assert not any(b"<f>" in package.read(name) for name in package.namelist())


def test_the_page_is_self_contained_and_text_stays_text(awkward):
    page = lxml.html.fromstring(render_report(awkward, "report.html"))
    assert not page.xpath("//script | //link | //*[@src]")
    assert MARKUP in [element.text for element in page.iter("ins")]
    assert [element.text for element in page.iter("del")] == ["5 business days"]


def resolved(content, dropped):
    """The paragraphs of a Word file once its insertions, or its deletions, are dropped."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        root = etree.fromstring(package.read("word/document.xml"))
    text = ""
    for paragraph in root.iter(f"{W}p"):
        if paragraph.find(f"../../{W}trPr/{W}{dropped}") is not None:
            continue
        runs = (run for run in paragraph.iter(f"{W}r") if run.getparent().tag != W + dropped)
        text += "".join("\t" if part.tag == f"{W}tab" else part.text or "" for run in runs for part in run)
        text += "\n" * (paragraph.find(f"{W}pPr/{W}rPr/{W}{dropped}") is None)
    return text.strip().split("\n")


def test_rejecting_the_tracked_changes_gives_the_base_and_accepting_them_the_other(desk):
    new = [
        "Draft for review",
        CLAUSES[0].replace("shall", "shall not"),
        *CLAUSES[1].split(" Title"),
        *CLAUSES[4:],
        CLAUSES[2],
    ]
    new[3] = f"Title{new[3]}"
    base = desk.add(document(*CLAUSES), "base.md")
    result = comparison(compared(desk, base, document(*new)))
    content = render_report(result, "report.docx", lambda _: desk.questions.shards.open([base])[0].parse)
    assert (resolved(content, "ins"), resolved(content, "del")) == (CLAUSES, new)


def test_a_table_stays_a_table_with_its_rows_tracked(desk):
    base = desk.add(document("# Fees", table("Item|Price", "Mast|USD 7", "Sensor|USD 95")), "base.md")
    result = comparison(
        compared(desk, base, document("# Fees", table("Item|Price", "Sensor|USD 120", "Site visit|Free")))
    )
    content = render_report(result, "report.docx", lambda _: desk.questions.shards.open([base])[0].parse)
    [written] = docx.Document(io.BytesIO(content)).tables
    revisions = [[child.tag.removeprefix(W) for child in row._tr.trPr] for row in written.rows]
    assert revisions == [[], ["del"], [], ["ins"]]
    assert resolved(content, "del")[3:5] == ["Sensor", "USD 120"]


def test_a_redline_of_several_contracts_holds_their_changed_clauses(awkward):
    accepted = resolved(render_report(awkward, "report.docx"), "del")
    assert CLAUSES[2].replace("5 business", "9 business") in accepted and CLAUSES[0] not in accepted
    assert any("locked" in line for line in accepted)


def test_a_chinese_comparison_is_reported_in_chinese(desk):
    result = comparison(compared(desk, "甲方应在30日内付款。", "乙方应在45日内付款。"))
    book = openpyxl.load_workbook(io.BytesIO(render_report(result, "报告.XLSX")))
    assert book.sheetnames == ["汇总", "变更明细"] and book["汇总"]["C3"].value == "甲方应在30日 → 乙方应在45日"


def test_a_grid_marks_what_departs_from_the_base_but_not_rewording(desk):
    questions = ("When must the Equipment be installed?", "When must invoices be paid?", "Are batteries replaced free?")
    rows = tuple(grid_row(desk.questions, questions, desk.add(file)) for file in (CONTRACT, RETURNED))
    grid = mark_departures(Grid(questions=questions, rows=rows, base_id=rows[0].document_id))
    assert [row.departures for row in grid.rows] == [(), (1, 2)]
    sheet, quotes = openpyxl.load_workbook(io.BytesIO(render_report(grid, "grid.xlsx"))).worksheets
    assert sheet["C3"].value.startswith("≠") and "forty-five (45) days" in sheet["C3"].value
    assert "3.3 Invoices" in sheet["C3"].value and quotes["D2"].value == rows[0].answers[0].citations[0].cited_text
    assert office_faults(render_report(grid, "grid.xlsx")) == []
    assert len(lxml.html.fromstring(render_report(grid, "grid.html")).find_class("departs")) == 2


@pytest.mark.libreoffice
def test_libreoffice_sees_real_tracked_changes(awkward, tmp_path):
    (tmp_path / "report.docx").write_bytes(render_report(awkward, "report.docx"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "fodt", "report.docx"], cwd=tmp_path, check=True)
    converted = (tmp_path / "report.fodt").read_text(encoding="utf-8")
    assert converted.count("<text:deletion>") == 1 and "pincite (substantive)" in converted


@pytest.mark.parametrize("suffix", ["xlsx", "docx"])
def test_office_would_open_a_comparison(desk, awkward, suffix):
    old = document("1. Fees", "The Buyer pays the fee monthly, in arrears.", table("Item|Share", "Pump|5%"))
    new = document(
        "1. Fees", "The Seller  refunds  the 2 fees monthly , in arrears.", table("Item|Share", "Pump|6%", "A|")
    )
    spaced = compared(desk, old, new)
    report = render_report(
        comparison(spaced), f"a.{suffix}", lambda _: desk.questions.shards.open([desk.add(old)])[0].parse
    )
    assert office_faults(report) == office_faults(render_report(awkward, f"a.{suffix}")) == []
