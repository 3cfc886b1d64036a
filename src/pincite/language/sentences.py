"""Sentence boundaries, with long legal sentences cut at their limbs."""

from collections.abc import Iterator

from pincite.language import lexicon
from pincite.language.patterns import deferred
from pincite.model.document import Span

_END = deferred(r"""[。！？；]+[”’」』）)]*|\n|[.!?]["”’')\]]*(?=\s+["“‘(\[]?[A-Z\d(])|[;!?](?=[^\x00-\u2e7f])""")
_LAST_WORD = deferred(r"[^\s(\[“\"]*$")
_INITIALS_OR_LABEL = deferred(r"(?:[a-z]\.)+[a-z]")
_ONLY_A_LABEL = deferred(r"\s*(?:[A-Za-z]+\s)?[\dA-Za-z.()]{1,9}\.")
_LIMBS = [
    deferred(r";\s|:\s(?=\()"),
    deferred(r",\s(?=(?:and |or )?\(\w{1,4}\)|provided|except)"),
    deferred(r"[，,、](?!\d{3})"),
    deferred(r"\s"),
]


def split_sentences(text: str, start: int, end: int, longest: int) -> list[Span]:
    """Spans without outer white space, none over `longest`, that together hold all else in `text[start:end]`."""
    spans: list[Span] = []
    for boundary in _END.finditer(text, start, end):
        if boundary[0][0] != "." or _is_full_stop(text, start, boundary.start()):
            spans += _within(text, start, boundary.end(), longest)
            start = boundary.end()
    return [*spans, *_within(text, start, end, longest)]


def _is_full_stop(text: str, start: int, dot: int) -> bool:
    if dot - start < 20 and _ONLY_A_LABEL.fullmatch(text, start, dot + 1):
        return False
    last = _LAST_WORD.search(text[max(start, dot - 12) : dot].lower())
    word = last[0] if last else ""
    return word not in lexicon.words("abbreviations") and not _INITIALS_OR_LABEL.fullmatch(word)


def _within(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    while True:
        while start < end and text[start].isspace():
            start += 1
        if start == end:
            return
        cut = end if end - start <= longest else _limb_end(text, start, longest)
        yield start, start + len(text[start:cut].rstrip())
        start = cut


def _limb_end(text: str, start: int, longest: int) -> int:
    for limb in _LIMBS:
        if ends := [found.end() for found in limb.finditer(text, start + longest // 4, start + longest)]:
            return ends[-1]
    return start + longest
