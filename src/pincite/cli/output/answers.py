"""Results as a person reads them: the fact, then numbered quotes with their clause and page, then notes."""

from collections.abc import Sequence

from pincite.cli.output.terminal import count, one_line, plain, styled
from pincite.model.answer import Answer, Check, Citation
from pincite.model.document import Document, DocumentInfo, Note

_INDENT = "    "
_STATUS_LINES = {"needs_review": "Needs review: check the quotes and notes.", "not_found": "Not found."}
_OUTLINE_LEVELS = 2


def render_answer(answer: Answer) -> str:
    head = [styled(_STATUS_LINES[answer.status], "yellow")] if answer.status in _STATUS_LINES else []
    blocks = ["\n".join([*head, styled(answer.answer, "bold")])]
    blocks += [render_citation(number, citation) for number, citation in enumerate(answer.citations, 1)]
    return "\n\n".join(blocks + render_notes(answer.notes))


def render_check(check: Check) -> str:
    blocks = []
    for number, finding in enumerate(check.findings, 1):
        quotes = [render_citation(index, citation) for index, citation in enumerate(finding.citations, 1)]
        title = styled(f"{number}. {finding.message}", "bold") + " " + styled(f"({finding.kind})", "dim")
        blocks.append("\n".join([title, *map(_indented, quotes)]))
    total = f"{count(len(check.findings), 'finding')}." if check.findings else "No findings."
    return "\n\n".join([*blocks, total, *render_notes(check.notes)])


def render_citation(number: int, citation: Citation) -> str:
    pages = sorted({box.page for box in citation.boxes})
    place = [citation.document, " › ".join(_shortened(title) for title in citation.section_path)]
    if pages:
        place.append(f"p. {pages[0]}" if len(pages) == 1 else f"pp. {pages[0]}–{pages[-1]}")
    heading = f"[{number}] {styled(one_line(' · '.join(filter(None, place))), 'dim')}"
    heading += f" {styled('(superseded)', 'yellow')}" * citation.superseded
    return f"{heading}\n{_indented(_with_values_marked(citation))}"


def render_notes(notes: Sequence[Note]) -> list[str]:
    lines = [styled("Note:", "yellow") + " " + one_line(note.message) + _page_of(note) for note in notes]
    return ["\n".join(lines)] if lines else []


def render_document(document: DocumentInfo) -> str:
    facts = [document.format]
    if document.pages:
        scanned = sum(page.source in ("ocr", "mixed") for page in document.pages)
        failed = sum(page.source == "failed" for page in document.pages)
        facts.append(count(len(document.pages), "page"))
        facts += [f"{number} {state}" for number, state in ((scanned, "read by OCR"), (failed, "unread")) if number]
    outline = []
    if isinstance(document, Document):
        facts.append(count(len(document.text), "character"))
        for section in document.sections:
            if section.section_type in ("title", "attachment") and section.level <= _OUTLINE_LEVELS:
                page = styled(f"  p. {section.page}", "dim") if section.page else ""
                outline.append("  " * (section.level - 1) + _shortened(section.text_content, 80) + page)
    head = f"{styled(one_line(document.name), 'bold')}: {', '.join(facts)}\n{styled(document.document_id, 'dim')}"
    return "\n\n".join(filter(None, [head, "\n".join(outline), *render_notes(document.warnings)]))


def _with_values_marked(citation: Citation) -> str:
    text, position, parts = citation.cited_text, 0, []
    for start, end in sorted((a - citation.start, b - citation.start) for a, b in citation.value_spans):
        if start >= position:
            parts += [plain(text[position:start]), styled(text[start:end], "green")]
            position = end
    return "".join([*parts, plain(text[position:])]).replace("\t", " | ")


def _page_of(note: Note) -> str:
    return f" (p. {note.page})" if note.page and str(note.page) not in note.message else ""


def _shortened(text: str, limit: int = 50) -> str:
    text = one_line(text)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _indented(text: str) -> str:
    return "\n".join(_INDENT + line for line in text.split("\n"))
