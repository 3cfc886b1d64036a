import pytest

from pincite.compare.departures import mark_departures
from pincite.model.comparison import Grid, GridRow
from pincite.pipeline.operations.grid import grid_row
from tests.compare.versions import added

QUESTIONS = ("投标有效期是多少天？",)
BASE = "投标有效期：自投标截止之日起90天。"


@pytest.mark.parametrize(
    ("other", "departs"),
    [
        ("投标有效期为递交响应文件的最后时刻过后90天。", False),
        ("投标有效期为递交响应文件的最后时刻过后60天。", True),
        ("投标有效期为递交响应文件的最后时刻过后不超过90天。", True),
        ("投标有效期：自中标之日起90天。", True),
    ],
)
def test_a_clause_drafted_apart_departs_by_its_values_and_a_version_by_any_word(desk, other, departs):
    rows = tuple(grid_row(desk.questions, QUESTIONS, added(desk, text, "tender.md")) for text in (BASE, other))
    grid = mark_departures(Grid(questions=QUESTIONS, rows=rows, base_id=rows[0].document_id))
    assert grid.rows[1].departures == (0,) * departs


@pytest.mark.parametrize(("status", "codes"), [("failed", ["base_not_compared"]), ("pending", []), ("succeeded", [])])
def test_a_base_without_answers_is_said_to_be_not_compared(status, codes):
    rows = GridRow(document="base", document_id="a", status=status), GridRow(document="other", document_id="b")
    assert [note.code for note in mark_departures(Grid(questions=(), rows=rows, base_id="a")).notes] == codes
