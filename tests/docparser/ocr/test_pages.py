from dataclasses import replace

import pymupdf
import pytest
from PIL import Image

from pincite.docparser.ocr.pages import PageRequest, engine_available, read_pages
from pincite.docparser.ocr.vllm_output import read_output
from pincite.docparser.readers.images import image_pages, page_image
from pincite.model.document import Page
from pincite.model.errors import InputError, UnavailableError
from pincite.model.progress import ignore_progress
from pincite.model.settings import Settings


class Saved(dict):
    put = dict.__setitem__


@pytest.fixture
def read(tmp_path, server):
    def read(count, on_progress=ignore_progress, saved=None, **settings):
        frames = [Image.new("L", (60, 80), 255)] * count
        frames[0].save(tmp_path / "scan", "TIFF", save_all=True, append_images=frames[1:])
        requests = [PageRequest(page) for page in image_pages([tmp_path / "scan"], Settings())]
        return list(read_pages([tmp_path / "scan"], requests, replace(server.settings, **settings), on_progress, saved))

    return read


def test_failed_pages_are_reported_and_alone_read_again(server, read):
    server.replies += ["one", 400, None, "four", "two", "three"]
    saved, seen = Saved(), []
    layouts = read(4, seen.append, saved, ocr_page_timeout=3)
    assert [layout.page.source for layout in layouts] == ["ocr", "failed", "failed", "ocr"]
    assert [(note.code, note.page) for note in layouts[2].warnings] == [("ocr_failed", 3)]
    assert (seen[-1].done, seen[-1].pages_ocred, seen[-1].pages_failed) == (4, 2, 2)
    assert [layout.lines[0].text for layout in read(4, saved=saved)] == ["one", "two", "three", "four"]
    assert (len(server.requests), server.requests[0]["skip_special_tokens"]) == (6, False)


def test_an_error_in_the_progress_callback_ends_the_children(server, read):
    import psutil

    def cancel(progress):
        if len(server.requests) == 2:
            raise KeyboardInterrupt

    server.replies += [None, None]
    before = set(psutil.Process().children())
    with pytest.raises(KeyboardInterrupt):
        read(2, cancel, ocr_workers=2)
    assert set(psutil.Process().children()) <= before


def test_a_server_that_is_down_fails_the_parse_not_its_pages(server, read):
    server.replies += [503] * 3
    with pytest.raises(UnavailableError, match="PINCITE_OCR_URL"):
        read(2)
    assert not engine_available(Settings(ocr_engine="none"))


@pytest.mark.ocr
def test_a_region_of_a_turned_pdf_page(tmp_path):
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=300, height=400)
        page.insert_text((40, 60), "Outside the region")
        page.insert_text((40, 300), "The fee is 0.55% of the price")
        page.set_rotation(90)
        expected = page.search_for("The fee is 0.55% of the price")[0] * page.rotation_matrix
        pdf.save(tmp_path / "file")
    request = PageRequest(Page(1, 400, 300), ((50, 20, 200, 280),))
    [layout] = read_pages([tmp_path / "file"], [request], Settings(), ignore_progress, None)
    [line] = layout.lines
    assert (line.text, layout.page.source) == ("The fee is 0.55% of the price", "mixed")
    assert (*line.boxes[:, :2].min(axis=0), *line.boxes[:, 2:].max(axis=0)) == pytest.approx(tuple(expected), abs=3)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_pages_are_as_a_viewer_shows_them(tmp_path, kind):
    picture, exif = Image.new("RGB", (80, 40), "white"), Image.Exif()
    picture.paste("black", (0, 0, 20, 20))
    exif[274] = 6
    picture.save(tmp_path / "photo", kind, exif=exif)
    [page], shown = image_pages([tmp_path / "photo"], Settings()), page_image([tmp_path / "photo"], 1)
    assert (page.width, page.height, shown.size) == (595, 1190, (40, 80))
    assert max(shown.getpixel((35, 5))) < 50


def test_image_guards(tmp_path):
    Image.new("RGBA", (100, 100)).save(tmp_path / "clear", "PNG")
    (tmp_path / "cut").write_bytes(b"\x89PNG\r\n")
    assert page_image([tmp_path / "clear"], 1).getpixel((0, 0)) == (255, 255, 255)
    with pytest.raises(InputError, match="PINCITE_MAX_PIXELS"):
        image_pages([tmp_path / "clear"], Settings(max_pixels=9999))
    with pytest.raises(InputError, match="page 2"):
        image_pages([tmp_path / "clear", tmp_path / "cut"], Settings())


def test_model_output_with_merged_cells_and_a_cut_end():
    html = '<table><tr><td rowspan="2">A</td><td>B &amp; C</td></tr><tr><td>D'
    output = f"<|det|>title [0, 0, 999, 99]<|/det|># Fees\n<|det|>table [0, 99, 999, 999]<|/det|>{html}"
    layout = read_output(output, Page(1, 999, 999))
    assert [(line.text, line.role) for line in layout.lines] == [("Fees", "heading")]
    cells = [cell for row in layout.tables[0].rows for cell in row]
    assert [(cell.paragraphs[0].lines[0].text, cell.column) for cell in cells] == [("A", 0), ("B & C", 1), ("D", 1)]
