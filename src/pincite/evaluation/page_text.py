"""Read what stands under boxes straight from a PDF, without DocParser. It runs in a subprocess."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pincite.model.document import Box


def under_boxes(path: Path, citations: Sequence[Sequence[Box]]) -> list[str]:
    import pymupdf

    with pymupdf.open(path) as pdf:

        @cache
        def characters(number: int) -> set[tuple[float, float, str]]:
            """By their centres, so that bold made by printing twice counts once."""
            page = pdf[number - 1]
            blocks = page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
            spans = (span for block in blocks for line in block.get("lines", ()) for span in line["spans"])
            shown = ((pymupdf.Rect(c["bbox"]) * page.rotation_matrix, c["c"]) for span in spans for c in span["chars"])
            return {(round((box.x0 + box.x1) / 2), round((box.y0 + box.y1) / 2), char) for box, char in shown}

        found = [
            {
                (box.page, y, x, char)
                for box in boxes
                for x, y, char in characters(box.page)
                if box.bbox[0] <= x <= box.bbox[2] and box.bbox[1] <= y <= box.bbox[3]
            }
            for boxes in citations
        ]
    return ["".join(entry[-1] for entry in sorted(entries)) for entries in found]
