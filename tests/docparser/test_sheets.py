from datetime import datetime

import openpyxl
import pytest

from pincite.docparser.layout import Table
from pincite.docparser.readers.sheets.cell_formats import shown_value
from pincite.docparser.readers.sheets.delimited import looks_like_csv, read_csv
from pincite.docparser.readers.sheets.xlsx import read_xlsx
from pincite.model.errors import InputError
from pincite.model.settings import Settings


def shown(flow):
    return [
        [[" ".join(part.lines[0].text for part in cell.paragraphs) for cell in row] for row in block.rows]
        if isinstance(block, Table)
        else block.lines[0].text
        for block in flow.blocks
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.055, "0.0%", "5.5%"),
        (1234567.005, '"¥"#,##0.00', "¥1,234,567.01"),
        (-1200, "#,##0_);[Red](#,##0)", "(1,200)"),
        (-3, "0.00;[Red]0.00", "-3.00"),
        (0.1 + 0.2, "General", "0.3"),
        (30, '0"天"', "30天"),
        (datetime(2025, 3, 4), "mm-dd-yy", "2025-03-04"),
    ],
)
def test_values_are_as_the_sheet_shows_them(value, number_format, text):
    assert shown_value(value, number_format) == text


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "报价"
    for row in (["报价表"], ["类别", "名称", "数量"], ["设备", "水泵", 2], [None, "阀门", "=C3*2"], ["注：含税"]):
        book.active.append(row)
    book.active.merge_cells("A3:A4")
    book.create_sheet("底价").sheet_state = "hidden"
    book.save(tmp_path / "file")
    flow = read_xlsx(tmp_path / "file", Settings())
    assert shown(flow) == [
        "报价",
        "报价表",
        [["类别", "名称", "数量"], ["设备", "水泵", "2"], ["阀门", ""]],
        "注：含税",
    ]
    assert flow.blocks[2].rows[1][0].row_span == 2
    assert [note.code for note in flow.warnings] == ["formulas_not_calculated", "hidden_sheet"]
    with pytest.raises(InputError, match="PINCITE_MAX_CELLS"):
        read_xlsx(tmp_path / "file", Settings(max_cells=3))


@pytest.mark.parametrize(
    "text",
    [
        'Item,Price\nPump,"1,5"\nValve,"2,0"\n',
        "Item;Price\r\nPump;1,5\r\n\r\nValve;2,0\r\n",
        "sep=|\nItem|Price\nPump|1,5\nValve|2,0",
        "Prices\nItem\tPrice\nPump\t1,5\nValve\t2,0\n",
    ],
)
def test_csv_however_it_was_saved(text):
    assert looks_like_csv(text)
    assert shown(read_csv(text))[-1] == [["Item", "Price"], ["Pump", "1.5"], ["Valve", "2.0"]]


@pytest.mark.parametrize(
    "text",
    [
        "If late, the Buyer pays.\nIf early, the Seller waits.\n",
        "1.\tThe term is a year.\n2.\tRent is due monthly.\n",
        "Rent is $1,000 a month.\nThe deposit is $2,000 in all.\n",
        "",
    ],
)
def test_prose_is_not_csv(text):
    assert not looks_like_csv(text)
