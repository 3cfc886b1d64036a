"""Small documents for the tests of storage, the commands and the service."""

import io
import tempfile
from functools import cache
from pathlib import Path

from tests.service.processes import eventually

CLAUSES = [
    "1. Payment",
    "1.1 The Buyer shall pay each invoice within 45 days of receipt.",
    "2. Warranty",
    "2.1 The warranty period is 18 months from delivery of the zeppelin.",
    "3. Governing law",
    "3.1 This Agreement is governed by the laws of Singapore.",
]
CONTRACT = "\n\n".join(["Supply Agreement", *CLAUSES]) + "\n"
TENDER = "第一章 总则\n\n1.1 本项目由𠮷田公司招标。\n\n第二章 合同条款\n\n2.1 履约保证金为合同价的百分之五。\n"
PAYMENT = "Within how many days must an invoice be paid?"
WARRANTY = "How long is the warranty period?"


@cache
def pdf(clauses: tuple[str, ...] = tuple(CLAUSES), password: str | None = None) -> bytes:
    """Two clauses a page."""
    import pymupdf

    document = pymupdf.open()
    for index, clause in enumerate(clauses):
        page = document[-1] if index % 4 else document.new_page()
        page.insert_text((72, 150 + 40 * (index % 4)), clause, fontsize=11, fontname="helv" if index % 2 else "hebo")
    return document.tobytes(**({"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}))


@cache
def docx() -> bytes:
    import docx as python_docx

    document, file = python_docx.Document(), io.BytesIO()
    for clause in CLAUSES:
        document.add_paragraph(clause)
    document.save(file)
    return file.getvalue()


@cache
def photo(text: str) -> bytes:
    import pymupdf

    page = pymupdf.open().new_page(width=420, height=300)
    page.insert_text((30, 120), text, fontsize=16)
    return page.get_pixmap(dpi=110).tobytes("png")


class Gate:
    """Files on which the parser's subprocess hangs until the gate opens, or crashes. See faults/sitecustomize.py."""

    def __init__(self, folder: Path) -> None:
        self._folder = Path(tempfile.mkdtemp(dir=folder))
        self.hanging, self.crashing = (f"{CONTRACT}\n{order} {self._folder}" for order in ("HANG", "CRASH"))

    def arrivals(self) -> list[int]:
        """The process ids of the parsers that have met one of the files."""
        file = self._folder / "arrivals"
        return list(dict.fromkeys(map(int, file.read_text().split()))) if file.exists() else []

    def await_arrival(self, count: int = 1) -> int:
        eventually(lambda: len(self.arrivals()) >= count)
        return self.arrivals()[count - 1]

    def open(self) -> None:
        (self._folder / "open").touch()
