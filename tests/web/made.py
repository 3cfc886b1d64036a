"""Documents whose cited words stand at known places."""

import io
import random
from functools import cache

import numpy as np
import pymupdf
from PIL import Image

CLAUSE = "The warranty period is 18 months from delivery of the zeppelin."
RED = (0.8, 0, 0)  # the clause's ink, so that a test can find it in a picture
_GOODS = ("nails", "rope", "tar", "oak", "glass", "wool", "tin", "salt", "hemp", "wax", "silk", "coal", "lime", "flax")


def _sheet(pdf, angle=0):
    """The clause between two others. `angle` is that of the text on the page as stored."""
    page = pdf.new_page(width=600, height=600)
    lines = [
        "Payment is due within 45 days of receipt.",
        CLAUSE,
        "This Agreement is governed by the laws of Singapore.",
    ]
    for index, line in enumerate(lines):
        point = pymupdf.Point(110 - 300, 180 + 50 * index - 300) * pymupdf.Matrix(-angle) + (300, 300)
        page.insert_text(point, line, fontsize=12, rotate=angle, color=RED if line == CLAUSE else (0, 0, 0))
    return page


@cache
def pdf(rotation=0, angle=0, cropped=False, restricted=False):
    document = pymupdf.open()
    page = _sheet(document, angle)
    if cropped:
        page.set_cropbox(pymupdf.Rect(40, 70, 570, 540))
    page.set_rotation(rotation)
    if restricted:  # opens without a password; its media box does not start at the origin
        document.xref_set_key(page.xref, "MediaBox", "[-30 50 640 700]")
        return document.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="x", permissions=0, use_objstms=1)
    return document.tobytes()


@cache
def photo():
    """Stored on its side, as a phone does."""
    picture = Image.open(io.BytesIO(pymupdf.open(stream=pdf(cropped=True))[0].get_pixmap(dpi=130).tobytes("png")))
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    picture.rotate(90, expand=True).save(file, "JPEG", quality=95, subsampling=0, exif=exif)
    return file.getvalue()


@cache
def scan():
    document = pymupdf.open()
    page = document.new_page(width=600, height=600)
    page.insert_image(page.rect, pixmap=pymupdf.open(stream=pdf())[0].get_pixmap(dpi=130))
    return document.tobytes(deflate=True)


@cache
def word():
    import docx
    from docx.shared import RGBColor

    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("Payment is due within 45 days of receipt.")
    document.add_page_break()
    document.add_paragraph().add_run(CLAUSE).font.color.rgb = RGBColor(204, 0, 0)
    document.add_paragraph("This Agreement is governed by the laws of Singapore.")
    document.save(file)
    return file.getvalue()


@cache
def long_pdf(pages=400, break_after=300):
    """The clause starts at the foot of page `break_after` and ends at the head of the next."""
    document, chance = pymupdf.open(), random.Random(1)
    for number in range(1, pages + 1):
        page = document.new_page(width=420, height=260)
        if number == break_after + 1:
            page.insert_text((40, 50), "and all of its engines, whichever of them is the later.", color=RED)
        page.insert_text((40, 110), f"Article {number} {' '.join(chance.sample(_GOODS, 3)).title()}", fontname="hebo")
        page.insert_text((40, 135), f"This lot holds {', '.join(chance.sample(_GOODS, 6))}.")
        if number == break_after:
            page.insert_text((40, 215), "The warranty period is 18 months from the delivery of the zeppelin", color=RED)
    return document.tobytes()


def red_ink(png, within=None):
    """The number of red pixels in a picture, and their bounds."""
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB").crop(within)).astype(int)
    rows, columns = np.nonzero((pixels[..., 0] > 150) & (pixels[..., 1] < 130) & (pixels[..., 2] < 130))
    return len(rows), (columns.min(), rows.min(), columns.max(), rows.max()) if len(rows) else None


def assert_on_the_red_words(png, boxes, slack):
    """Every box fits closely round red ink, and no red ink is outside the boxes. All in pixels."""
    covered = Image.open(io.BytesIO(png)).convert("RGB")
    assert boxes
    for box in boxes:
        x0, y0, x1, y1 = box = tuple(round(edge) for edge in box)
        count, bounds = red_ink(png, box)
        assert count > 20
        assert max(bounds[0], bounds[1], x1 - x0 - bounds[2], y1 - y0 - bounds[3]) <= slack
        covered.paste("white", (x0 - 2, y0 - 2, x1 + 2, y1 + 2))
    covered.save(rest := io.BytesIO(), "PNG")
    assert red_ink(rest.getvalue())[0] == 0
