"""The child process: draws each page, has the engine read it, and turns pixels into points."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from pincite.docparser.formats import format_of
from pincite.docparser.layout import PageLayout
from pincite.docparser.ocr.engines import Engine, load_engine
from pincite.docparser.ocr.pages import PageRequest
from pincite.docparser.readers.images import MOST_PIXELS_READ, packed_image, page_image
from pincite.model.document import Rect
from pincite.model.settings import Settings

_PIXELS_PER_POINT = 200 / 72
_SMALLEST_SIDE = 8  # pixels


def read_requests(
    paths: Sequence[Path], requests: Sequence[PageRequest], settings: Settings, threads: int
) -> Iterator[PageLayout | None]:
    """Yields None first, once the engine is ready."""
    engine = load_engine(settings, threads)
    yield None
    for request in requests:
        if request.packed:
            page, result = request.page, PageLayout(replace(request.page, source="ocr"), [])
            read = engine.read(packed_image(paths[0], request.packed, settings))
            _place(read, (0.0, 0.0, page.width, page.height), result, whole=True)
            yield result
        else:
            yield read_request(engine, paths, request)


def read_request(engine: Engine, paths: Sequence[Path], request: PageRequest) -> PageLayout:
    page = request.page
    result = PageLayout(replace(page, source="mixed" if request.regions else "ocr"), [])
    for region in request.regions or [(0.0, 0.0, page.width, page.height)]:
        region = (max(region[0], 0.0), max(region[1], 0.0), min(region[2], page.width), min(region[3], page.height))
        if min(region[2] - region[0], region[3] - region[1]) * _PIXELS_PER_POINT >= _SMALLEST_SIDE:
            _place(engine.read(_picture(paths, request, region)), region, result, whole=not request.regions)
    result.warnings = [replace(warning, page=page.number) for warning in dict.fromkeys(result.warnings)]
    return result


def _picture(paths: Sequence[Path], request: PageRequest, region: Rect) -> Image.Image:
    if format_of(paths[0]) == "image":
        picture = page_image(paths, request.page.number)
        x0, y0, x1, y1 = (side * picture.width / request.page.width for side in region)
        return picture.crop((x0, y0, x1, y1)) if request.regions else picture
    import pymupdf

    from pincite.docparser.readers.pdf.opening import open_pdf

    zoom = min(_PIXELS_PER_POINT, (MOST_PIXELS_READ / ((region[2] - region[0]) * (region[3] - region[1]))) ** 0.5)
    with open_pdf(paths[0]) as document:
        pixels = document[request.page.number - 1].get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=region)
    # MuPDF would keep every decoded scan.
    pymupdf.TOOLS.store_shrink(100)
    return Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)


def _place(read: PageLayout, region: Rect, result: PageLayout, whole: bool) -> None:
    left, top, right, bottom = region
    scale = upright_scale = (right - left) / read.page.width
    if read.upright_size and whole:
        result.upright_size = (read.upright_size[0] * scale, read.upright_size[1] * scale)
    elif read.upright_size:
        # A picture that lies on its side has to fit, upright, between the text around it.
        upright_scale = min((right - left) / read.upright_size[0], (bottom - top) / read.upright_size[1])

    def placed(rect: Rect) -> Rect:
        x0, y0, x1, y1 = (float(side) * upright_scale for side in rect)
        return (left + x0, top + y0, left + x1, top + y1)

    cells = [cell for table in read.tables for row in table.rows for cell in row]
    for line in read.lines + [line for cell in cells for paragraph in cell.paragraphs for line in paragraph.lines]:
        line.page, line.bbox = result.page.number, placed(line.bbox)
        line.size = round(2 * line.size * upright_scale) / 2
        if line.boxes is not None:
            boxes = line.boxes * scale + (left, top, left, top)
            line.boxes = boxes.clip((left, top, left, top), (right, bottom, right, bottom)).astype(np.float32)
        if line.upright_x is not None:
            line.upright_x = (line.upright_x * upright_scale + left).astype(np.float32)
    result.lines += read.lines
    result.rules += map(placed, read.rules)
    result.tables += [replace(table, bbox=table.bbox and placed(table.bbox)) for table in read.tables]
    result.warnings += read.warnings
