"""A report leads with what a person decided, and strikes out what that overrules."""

import io
from datetime import UTC, datetime

import docx
import lxml.html
import openpyxl

from pincite import Answer, Grid, GridRow, SignOff, Value
from pincite.model.brief import Brief, BriefItem
from pincite.reports import render_report
from tests.office_rules import office_faults


def days(count):
    return Value(kind="duration", text=f"{count} days", normal=count, unit="day")


ANSWER = {"question": "When?", "status": "answered", "answer": "30 days — Pay in 30 days.", "value": days(30)}
SIGNED = {"citations": (), "note": "", "by": "Legal", "actor": "", "at": datetime.now(UTC), "signed": Answer(**ANSWER)}
CORRECTION = SignOff(decision="corrected", value=days(60), **SIGNED)


def runs_in(report, address):
    assert office_faults(report) == []
    cell = openpyxl.load_workbook(io.BytesIO(report), rich_text=True).worksheets[0][address]
    return [(run.text.strip(), bool(run.font.b), bool(run.font.strike)) for run in cell.value]


def test_a_briefs_corrected_value_stands_in_the_value_column_and_is_no_longer_in_doubt():
    item = BriefItem(kind="term", label="Payment", value=days(30), status="needs_review", sign_off=CORRECTION)
    xlsx, word, html = (
        render_report(Brief(documents=("a",), items=(item,)), f"a.{e}") for e in ("xlsx", "docx", "html")
    )
    expected = [("60 days", True, False), ("30 days", False, True)]
    assert runs_in(xlsx, "C2") == expected and office_faults(word) == []
    lines = docx.Document(io.BytesIO(word)).tables[0].cell(1, 2).paragraphs
    assert [(line.text, bool(line.runs[0].bold), bool(line.runs[0].font.strike)) for line in lines] == expected
    assert [each.text for each in lxml.html.fromstring(html).find_class("struck")] == ["30 days"]
    assert b"Needs review" not in html


def test_a_grids_cell_leads_with_its_value_or_with_the_correction():
    answers = (Answer(**ANSWER), Answer(**ANSWER, sign_off=CORRECTION))
    grid = Grid(questions=("When?", "When?"), rows=(GridRow(document="a", document_id="a", answers=answers),))
    report = render_report(grid, "a.xlsx")
    assert runs_in(report, "B2") == [("30 days", True, False), ("Pay in 30 days.", False, False)]
    decision, machine = runs_in(report, "C2")
    assert decision[0].startswith("Corrected: 60 days") and machine == (ANSWER["answer"], False, True)
