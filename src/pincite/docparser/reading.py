"""The work of the child process: from a file to a parse, or to the list of pages that need OCR first."""

import gc
import os
import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pincite.docparser.formats import MAIL_FORMATS, PDF_FORMATS
from pincite.docparser.layout import Block, Flow, PageLayout, Paragraph
from pincite.docparser.outline.assembly import assemble, check_length
from pincite.docparser.pages.flow import flow_of
from pincite.docparser.process.forks import shared_out
from pincite.docparser.readers.text.decoding import decode
from pincite.docparser.unread import OcrOrder, Unread, mark_unread, with_recognised
from pincite.docparser.wrapping import joined
from pincite.language.patterns import deferred
from pincite.model.document import Note, Page
from pincite.model.errors import InputError, missing_extra
from pincite.model.parse import Parse
from pincite.model.progress import Progress
from pincite.model.settings import Settings

_CONTROLS = deferred("[\x00-\x08\x0e-\x1f]")
_REPORT_SECONDS = 0.2
_MOST_PROCESSES, _LEAST_PAGES_A_PROCESS = 4, 20


@dataclass(slots=True)
class _Pages:
    format: str
    layouts: list[PageLayout] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    bookmarks: list[tuple[str, int]] = field(default_factory=list)
    form: list[Block] = field(default_factory=list)


def read(
    paths: Sequence[Path], file_format: str, settings: Settings, cores: int = 1
) -> Iterator[Progress | OcrOrder | Parse]:
    # This process is short-lived, and collecting would walk over millions of live objects.
    gc.disable()
    pages = _Pages(file_format)
    if file_format in PDF_FORMATS:
        yield from _read_pdf(paths[0], pages, settings, cores)
    elif file_format == "image":
        from pincite.docparser.readers.images import image_pages

        for page in image_pages(paths, settings):
            pages.layouts.append(PageLayout(page, []))
            pages.unread.append(Unread(page, "scan"))
    elif file_format == "docx":
        yield _read_docx(paths[0], settings)
        return
    else:
        yield assemble(*_read_flow(paths[0], file_format, settings), settings)
        return
    if pages.unread and _engine_available(settings):
        yield OcrOrder(tuple(pages.unread), pickle.dumps(pages))
        return
    for unread in pages.unread:
        mark_unread(pages.layouts[unread.page.number - 1], unread)
    if pages.unread and not any(layout.lines for layout in pages.layouts if layout.page.source != "failed"):
        raise missing_extra("ocr", "The file is a scan or photo, and reading it")
    yield _finished(pages, settings)


def finish(order: OcrOrder, recognised: Sequence[PageLayout], settings: Settings) -> Parse:
    gc.disable()
    if order.unread[0].packed:
        from pincite.docparser.readers.word.figures import with_figures

        flow, figures = pickle.loads(order.state)
        return assemble(with_figures(flow, figures, recognised), "docx", settings)
    pages: _Pages = pickle.loads(order.state)
    unread = {each.page.number: each for each in order.unread}
    for layout in recognised:
        number = layout.page.number
        pages.layouts[number - 1] = with_recognised(pages.layouts[number - 1], unread[number], layout)
    return _finished(pages, settings)


def _engine_available(settings: Settings) -> bool:
    from pincite.docparser.ocr.pages import engine_available

    return engine_available(settings)


def _read_pdf(path: Path, pages: _Pages, settings: Settings, cores: int) -> Iterator[Progress]:
    from pincite.docparser.readers.pdf.opening import damaged, open_pdf
    from pincite.docparser.readers.pdf.page import read_page_of
    from pincite.docparser.readers.pdf.xfa import form_blocks

    pdf = open_pdf(path, settings)
    total, characters, reported = pdf.page_count, 0, time.monotonic()
    if total > settings.max_pages:
        message = f"The file has {total:,} pages, and the limit is {settings.max_pages:,}."
        raise InputError("too_many_pages", message, "Split it, or raise PINCITE_MAX_PAGES.")
    reader, repaired = os.getpid(), False

    def start() -> Callable[[int], tuple[PageLayout, Unread | None, bool]]:
        # A fork would share the open file's position.
        return partial(read_page_of, pdf if os.getpid() == reader else open_pdf(path, settings), settings.redo_ocr)

    yield Progress("parse", 0, total)
    processes = max(1, min(cores, _MOST_PROCESSES, total // _LEAST_PAGES_A_PROCESS))
    for index, (layout, unread, needed_repair) in enumerate(shared_out(start, total, processes)):
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            yield Progress("parse", index, total)
        repaired |= needed_repair
        pages.layouts.append(layout)
        pages.unread += [unread] if unread else []
        characters += sum(len(line.text) for line in layout.lines)
        check_length(characters, settings)
    if not characters and not pages.unread and (repaired or pages.layouts[0].warnings):
        raise damaged()
    if repaired:
        message = "The PDF is damaged. It was repaired for reading, but pages or text may be missing."
        pages.layouts[0].warnings.append(Note("file_repaired", message))
    if names := pdf.embfile_names():
        message = f"Files attached inside the PDF ({len(names)}) were not read. Save them, and give them as documents."
        pages.layouts[0].warnings.append(Note("part_not_read", message))
    if (form := form_blocks(pdf)) is not None:
        message = "The PDF is a dynamic XFA form: its fields were read without their layout. Print it to PDF for that."
        pages.layouts[0].warnings.append(Note("part_not_read", message))
        pages.form = form
    pages.bookmarks = [(title, page) for _, title, page in pdf.get_toc()]
    pdf.close()
    yield Progress("parse", total, total)


def _finished(pages: _Pages, settings: Settings) -> Parse:
    flow, numbered = flow_of(pages.layouts), [layout.page for layout in pages.layouts]
    pages.layouts.clear()  # so that the lines are freed before the parse is sent
    titles = defaultdict(set)
    for title, page in pages.bookmarks:
        titles[page].add("".join(title.split()))
    for block in flow.blocks:
        if isinstance(block, Paragraph) and (page := block.lines[0].page or 0) in titles:
            block.bookmarked = joined(block.lines).replace(" ", "") in titles[page]
    flow.blocks += pages.form
    return assemble(flow, pages.format, settings, numbered)


def _read_docx(path: Path, settings: Settings) -> Parse | OcrOrder:
    from pincite.docparser.readers.word.docx import read_docx_and_figures

    flow, figures = read_docx_and_figures(path, settings)
    if figures and _engine_available(settings):
        numbered = enumerate(figures, 1)
        unread = tuple(Unread(Page(number, *each.size), "scan", packed=each.picture) for number, each in numbered)
        return OcrOrder(unread, pickle.dumps((flow, figures)))
    if figures:
        message = f"Pictures ({len(figures)}) whose text, if any, was not read: that needs the 'ocr' extra."
        flow.warnings.append(Note("picture_not_read", message))
    try:
        return assemble(flow, "docx", settings)
    except InputError as error:
        if figures and error.code == "no_text":
            raise missing_extra("ocr", "The file holds only pictures, and reading them") from error
        raise


def _read_flow(path: Path, file_format: str, settings: Settings) -> tuple[Flow, str]:
    if file_format == "xls":
        from pincite.docparser.readers.word.libreoffice import read_legacy_workbook

        return read_legacy_workbook(path, settings), "xlsx"
    if file_format == "xlsx":
        from pincite.docparser.readers.sheets.xlsx import read_xlsx

        return read_xlsx(path, settings), file_format
    if file_format == "pptx":
        from pincite.docparser.readers.slides import read_pptx

        return read_pptx(path, settings), file_format
    if file_format in MAIL_FORMATS:
        from pincite.docparser.readers.mail import read_mail

        return read_mail(path, file_format), file_format
    if file_format == "zip":
        message = "The file is a ZIP archive, which stands for several documents."
        raise InputError("unsupported_format", message, "Name it where a folder may be named, or unpack it first.")
    if file_format != "text":
        from pincite.docparser.readers.word.libreoffice import read_legacy

        return read_legacy(path, settings), file_format
    # No encoding takes more than four bytes a character.
    check_length(path.stat().st_size // 4, settings)
    text, lossy = decode(path.read_bytes())
    check_length(len(text), settings)
    flow, file_format = _read_text(_CONTROLS.sub(" ", text))
    if lossy:
        flow.warnings.append(Note("bad_encoding", "Some bytes fit no character, and are shown as \ufffd."))
    return flow, file_format


def _read_text(text: str) -> tuple[Flow, str]:
    from pincite.docparser.readers.sheets.delimited import looks_like_csv, read_csv
    from pincite.docparser.readers.text.html import read_html
    from pincite.docparser.readers.text.markdown import looks_like_markdown, read_markdown
    from pincite.docparser.readers.text.plain import read_plain
    from pincite.docparser.readers.text.web_pages import web_page_in

    if (html := web_page_in(text)) is not None:
        return read_html(html), "markdown"
    is_table = looks_like_csv(text)
    if looks_like_markdown(text, strictly=is_table):
        return read_markdown(text), "markdown"
    return (read_csv(text), "csv") if is_table else (read_plain(text), "text")
