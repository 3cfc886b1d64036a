"""One conformance suite for the three engines, then what only the two line engines promise."""

import io
from functools import cache

import numpy as np
import pymupdf
import pytest
from PIL import Image, ImageDraw, ImageFont

from pincite.docparser.ocr.checkpoint import decode_layout, encode_layout
from pincite.docparser.ocr.engines import load_engine
from pincite.docparser.ocr.pages import PageRequest
from pincite.docparser.ocr.worker import read_request
from pincite.docparser.pages.flow import flow_of
from pincite.model.document import Page
from pincite.model.settings import Settings

FONT = ImageFont.truetype(io.BytesIO(pymupdf.Font("china-s").buffer), 26)
TEXTS = [
    "The Seller shall deliver within 111 days.",
    "逾期每日按合同价的0.5‰支付违约金",
    "质保金为合同价的3%，期满退还",
]
CELLS = [["名称", "数量"], ["水泵", "7"]]
OUTPUT = "".join(
    f"<|det|>text [74, {97 + 80 * row}, 700, {150 + 80 * row}]<|/det|>{text}\n" for row, text in enumerate(TEXTS)
) + ("<|det|>table [74, 420, 824, 620]<|/det|><table><tr><td>名称</td><td>数量</td><tr><td>水泵</td><td>7</td></table>")
LINE_ENGINES = [pytest.param("onnx", marks=pytest.mark.ocr), pytest.param("paddle", marks=pytest.mark.paddle)]
loaded = cache(lambda name, models: load_engine(Settings(ocr_engine=name, ocr_model=models)))


@pytest.fixture
def engine(request):
    if request.param == "vllm":
        server = request.getfixturevalue("server")
        server.replies.append("" if "blank" in request.node.name else OUTPUT)
        return load_engine(server.settings)
    return loaded(request.param, str(request.getfixturevalue("paddle_models")) if request.param == "paddle" else None)


def contract():
    picture = Image.new("RGB", (800, 600), "white")
    draw = ImageDraw.Draw(picture)
    for row, text in enumerate(TEXTS):
        draw.text((60, 60 + 48 * row), text, "black", FONT)
    for row, column in np.ndindex(2, 2):
        left, top = 60 + 300 * column, 252 + 60 * row
        draw.rectangle((left, top, left + 300, top + 60), outline="black")
        draw.text((left + 12, top + 14), CELLS[row][column], "black", FONT)
    return picture


def read(engine, picture, folder):
    picture.save(folder / "page", "PNG")
    return read_request(engine, [folder / "page"], PageRequest(Page(1, *picture.size)))


def assert_reads_the_contract(layout):
    *paragraphs, table = flow_of([layout]).blocks
    assert [line.text.replace(" ", "") for block in paragraphs for line in block.lines] == [
        text.replace(" ", "") for text in TEXTS
    ]
    assert [[cell.paragraphs[0].lines[0].text for cell in row] for row in table.rows] == CELLS


@pytest.mark.parametrize("engine", [*LINE_ENGINES, "vllm"], indirect=True)
class TestEveryEngine:
    def test_reads_text_and_tables_with_their_boxes(self, engine, tmp_path):
        layout = decode_layout(encode_layout(read(engine, contract(), tmp_path)))
        assert all(line.ocr and line.page == 1 and line.boxes.shape == (len(line.text), 4) for line in layout.lines)
        first = layout.lines[0]
        x0, y0, x1, y1 = first.boxes[first.text.index("w")]
        assert x0 < 60 + FONT.getlength(TEXTS[0].partition("within")[0]) + 9 < x1
        assert y0 < 78 < y1 < 108
        assert layout.warnings == []
        assert_reads_the_contract(layout)

    def test_a_blank_page_has_no_text(self, engine, tmp_path):
        layout = read(engine, Image.new("RGB", (320, 240), "white"), tmp_path)
        assert (layout.lines, layout.tables, layout.warnings) == ([], [], [])


@pytest.mark.parametrize("engine", LINE_ENGINES, indirect=True)
class TestLineEngines:
    @pytest.mark.parametrize("degrees", [4, 90, 178, 270])
    def test_turned_pages_read_in_order_and_are_boxed_as_seen(self, engine, degrees, tmp_path):
        turned = contract().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        layout = read(engine, turned, tmp_path)
        [seven] = [line.boxes[0] for line in layout.lines if line.text == "7"]
        assert np.asarray(turned.crop(tuple(seven.tolist()))).min() < 100
        assert_reads_the_contract(layout)

    def test_a_slanted_photo_in_uneven_light(self, engine, tmp_path):
        slant = (1.08, 0.09, -45, 0.02, 1.1, -15, 0.00006, 0.0002)
        photo = contract().transform(
            (800, 600), Image.Transform.PERSPECTIVE, slant, Image.Resampling.BICUBIC, 1, "white"
        )
        shaded = np.asarray(photo) * np.linspace(0.45, 1, 800)[:, None]
        assert_reads_the_contract(read(engine, Image.fromarray(shaded.astype(np.uint8)), tmp_path))

    def test_seals_and_handwriting_are_reported(self, engine, tmp_path):
        overlay = Image.new("RGB", (800, 600), "white")
        draw = ImageDraw.Draw(overlay)
        draw.ellipse((150, 70, 310, 230), outline=(225, 50, 50), width=6)
        draw.regular_polygon((230, 150, 30), 5, fill=(225, 50, 50))
        turns = np.linspace(0, 17, 200)
        draw.line(
            list(zip(400 + 9 * turns + 30 * np.cos(turns), 480 + 45 * np.sin(1.7 * turns), strict=True)), "navy", 2
        )
        layout = read(engine, Image.fromarray(np.minimum(np.asarray(contract()), np.asarray(overlay))), tmp_path)
        assert (layout.warnings[0].code, layout.warnings[0].page) == ("seal_not_read", 1)
        assert "handwrit" in layout.warnings[1].message.lower()
        assert TEXTS[2] in [line.text.replace(" ", "") for line in layout.lines]

    def test_a_spreadsheet_screenshot_with_a_pale_grid(self, engine, tmp_path):
        rows = [["Item", "Qty", "Price"], ["Filter", "1", "4,500.00"], ["Valve", "12", "80.50"], ["Pipe", "7", "9.99"]]
        picture = Image.new("RGB", (420, 160), "white")
        draw, font = ImageDraw.Draw(picture), FONT.font_variant(size=14)
        for row, column in np.ndindex(4, 3):
            left, top = 20 + 120 * column, 20 + 22 * row
            draw.rectangle((left, top, left + 120, top + 22), outline=(212, 212, 212))
            draw.text((left + 4, top + 3), rows[row][column], "black", font)
        [table] = flow_of([read(engine, picture, tmp_path)]).blocks
        assert [[cell.paragraphs[0].lines[0].text for cell in row] for row in table.rows] == rows
