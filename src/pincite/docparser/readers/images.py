"""Image files as pages: one for each photo, and one for each frame of a TIFF."""

import io
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps

from pincite.docparser.unread import PackedPicture
from pincite.model.document import Page
from pincite.model.errors import InputError, NotFoundError
from pincite.model.settings import Settings

# The resolution that a photo states is arbitrary, so every page is as wide as A4 on its shorter side.
_SHORT_SIDE_POINTS = 595.0
_SIDEWAYS = (5, 6, 7, 8)
_FAX_RATIO = 1.2
MOST_PIXELS_READ = 24_000_000


def image_pages(paths: Sequence[Path], settings: Settings) -> list[Page]:
    pages: list[Page] = []
    for path in paths:
        with _opened(path, len(pages) + 1) as image:
            for frame in _frames(image):
                image.seek(frame)
                if (pixels := image.width * image.height) > settings.max_pixels:
                    message = f"The file has a picture of {pixels:,} pixels; the limit is {settings.max_pixels:,}."
                    raise InputError("too_large", message, "Scale it down, or raise PINCITE_MAX_PIXELS.")
                if len(pages) == settings.max_pages:
                    message = f"The file has more than the limit of {settings.max_pages:,} pages."
                    raise InputError("too_many_pages", message, "Split it, or raise PINCITE_MAX_PAGES.")
                width, height = _displayed_size(image)
                scale = _SHORT_SIDE_POINTS / min(width, height)
                pages.append(Page(len(pages) + 1, round(width * scale, 2), round(height * scale, 2), "ocr"))
    return pages


def page_image(paths: Sequence[Path], number: int) -> Image.Image:
    """In RGB, as a viewer shows it. The files must have passed `image_pages`."""
    remaining = number - 1
    for path in paths:
        with _opened(path, number) as image:
            frames = _frames(image)
            if 0 <= remaining < len(frames):
                image.seek(frames[remaining])
                return _displayed(image)
            remaining -= len(frames)
    raise NotFoundError("page_not_found", f"The document has no page {number}.")


def packed_image(path: Path, picture: PackedPicture, settings: Settings) -> Image.Image:
    """A picture of a Word file, without what is cropped away."""
    from pincite.docparser.readers.package import Package

    with Package(path, settings) as package, _opened(io.BytesIO(package.read(picture.part)), 1) as image:
        if image.width * image.height > settings.max_pixels:
            raise MemoryError
        whole = _displayed(image)
    left, top, right, bottom = picture.crop
    x, y = left * whole.width, top * whole.height
    return whole.crop((x, y, max(x + 1, (1 - right) * whole.width), max(y + 1, (1 - bottom) * whole.height)))


@contextmanager
def _opened(path: Path | io.BytesIO, page: int) -> Iterator[Image.Image]:
    # Pillow's own limit is a global, and below what a phone takes; `image_pages` applies ours.
    Image.MAX_IMAGE_PIXELS = None
    pi_heif.register_heif_opener()
    try:
        with Image.open(path, formats=("JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF", "HEIF")) as image:
            yield image
    except FileNotFoundError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, TypeError, struct.error) as error:
        message = f"The file has a damaged or incomplete picture as page {page}."
        raise InputError("corrupt_file", message, "Export or photograph it again.") from error


def _frames(image: Image.Image) -> list[int]:
    """Further frames of other formats are previews, depth maps or animation."""
    if image.format != "TIFF":
        return [0]
    frames = []
    for frame in range(getattr(image, "n_frames", 1)):
        image.seek(frame)
        if not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1:
            frames.append(frame)
    return frames or [0]


def _displayed_size(image: Image.Image) -> tuple[int, int]:
    width, height = image.size
    across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
    if across > 0 and down > 0 and _FAX_RATIO < across / down < 4:
        height = round(height * across / down)
    # Pillow turns a TIFF as it opens it, and would decode a whole PNG to look for late EXIF data.
    if image.format == "TIFF" or (image.format == "PNG" and "exif" not in image.info):
        return width, height
    return (height, width) if image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS else (width, height)


def _displayed(image: Image.Image) -> Image.Image:
    width, height = _displayed_size(image)
    scale = min(1.0, (MOST_PIXELS_READ / (width * height)) ** 0.5)
    image.draft("RGB", (round(image.width * scale), round(image.height * scale)))
    unturned = image.format == "PNG" and "exif" not in image.info
    picture = image if unturned else ImageOps.exif_transpose(image)
    if picture.mode.startswith(("I", "F")):
        levels = np.asarray(picture, np.float32)
        picture = Image.fromarray((levels * (255 / max(float(levels.max()), 1))).clip(0, 255).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    if picture.mode not in ("L", "RGB"):
        picture = picture.convert("L" if picture.mode == "1" else "RGB")
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    return picture.resize(size, Image.Resampling.BICUBIC).convert("RGB")
