"""From results to a PDF of the documents that they cite, with a highlight on every citation."""

from collections.abc import Iterable, Iterator

from pincite.docparser.display.highlights import Highlight, Marked, write_highlights
from pincite.language.folding import is_chinese
from pincite.model.answer import Answer, Check, Citation, SignOff
from pincite.model.comparison import Grid
from pincite.model.errors import InputError, SetupError
from pincite.pipeline.core import Pipeline
from pincite.reports.text import Words

Citing = Answer | Check | Grid


def highlighted(
    pipeline: Pipeline, tenant: str, results: Iterable[Citing], document_id: str | None = None
) -> tuple[bytes, list[str]]:
    """The PDF, and the ids of the documents in it. Each is shown as the parse that was cited."""
    by_parse: dict[tuple[str, str], list[tuple[Citation, str, str]]] = {}
    for citation, subject, comment in dict.fromkeys(remark for result in results for remark in _remarks(result)):
        if document_id in (None, citation.document_id):
            by_parse.setdefault((citation.document_id, citation.parse_id), []).append((citation, subject, comment))
    if not by_parse:
        raise InputError("nothing_cited", "Nothing is cited, so there is nothing to highlight.")
    documents = [_marked(pipeline, tenant, remarks) for remarks in by_parse.values()]
    return write_highlights(documents), [cited_id for cited_id, _ in by_parse]


def _marked(pipeline: Pipeline, tenant: str, remarks: list[tuple[Citation, str, str]]) -> Marked:
    first = remarks[0][0]
    ref = pipeline.ref(tenant, first.document_id, first.parse_id)
    try:
        printed = pipeline.printed(ref)
    except SetupError:  # a Word file without LibreOffice still has its text
        printed = None
    if printed and printed.files:
        highlights = tuple(Highlight((c.start, c.end), printed.boxes((c.start, c.end)), *said) for c, *said in remarks)
        if all(highlight.boxes for highlight in highlights):  # a Word file's print may leave out a cited part
            return Marked(first.document, printed.files, printed.pages, "", highlights)
    highlights = tuple(Highlight((c.start, c.end), (), *said) for c, *said in remarks)
    return Marked(first.document, (), (), pipeline.document(ref, fingerprints=False).text, highlights)


def _remarks(result: Citing) -> Iterator[tuple[Citation, str, str]]:
    """Each citation, with the subject and the comment of its annotation."""
    if isinstance(result, Grid):
        yield from (remark for row in result.rows for answer in row.answers for remark in _remarks(answer))
    elif isinstance(result, Check):
        for finding in result.findings:
            comment = _signed(finding.sign_off) + finding.message
            yield from ((citation, finding.message, comment) for citation in finding.citations)
    else:
        doubt = _signed(result.sign_off) + "Needs review / 需人工复核\n" * (result.status == "needs_review")
        notes = "".join(f"\n{note.message}" for note in result.notes)
        for number, citation in enumerate(result.citations, 1):
            yield citation, result.question, f"[{number}] {result.question}\n\n{doubt}{result.answer}{notes}"


def _signed(sign_off: SignOff | None) -> str:
    lines = Words(is_chinese(sign_off.signed.question)).signed(sign_off) if sign_off else []
    return "".join(f"{line}\n" for line in lines)
