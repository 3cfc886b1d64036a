"""What all reports say in the same way."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from pincite.language.folding import HAN, is_chinese
from pincite.model.answer import Answer, Citation, SignOff
from pincite.model.comparison import NATURES, Change, ComparedDocument, Comparison, Grid, GridRow, Nature
from pincite.model.document import Note
from pincite.model.review import ReviewRow

Run = tuple[str, Nature | None]  # some text, and the nature of its edit if it is one

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTEXT, _NEAR = 200, 3
_WORD_BEFORE, _WORD_AFTER = re.compile(f"(?:[A-Za-z]+ ?|[{HAN}]{{1,3}})$"), re.compile(f" ?[A-Za-z]+|[{HAN}]{{1,3}}")


def words_in(*names: str) -> dict[str, list[str]]:
    """The words of all reports, and those of the named files."""
    files = (Path(__file__).parent / "data" / name for name in ("reports.toml", *names))
    return {key: pair for file in files for key, pair in tomllib.loads(file.read_text(encoding="utf-8")).items()}


def one_row(text: str) -> str:
    """A tab parts the cells of a table's row."""
    return text.replace("\t", " | ")


def writable(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def shortened(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def runs_of(change: Change, *, new: bool, longest: int = 3000) -> list[Run]:
    """One side of a change, cut at its edits. In a long clause, unchanged text far from any edit is left out."""
    if not (citation := change.new if new else change.old):
        return []
    text, position, runs = citation.cited_text, 0, list[Run]()
    for edit in change.edits:
        start, end = (at - citation.start for at in (edit.new_span if new else edit.old_span))
        runs += [(text[position:start], None), (text[start:end], edit.nature)]
        position = end
    runs.append((text[position:], None))
    if len(text) > longest:
        runs = [(part if nature else _without_middle(part), nature) for part, nature in runs]
    return [(one_row(part), nature) for part, nature in runs if part]


def _without_middle(text: str) -> str:
    return text if len(text) < 3 * _CONTEXT else f"{text[:_CONTEXT]} […] {text[-_CONTEXT:]}"


def _phrases(change: Change) -> Iterator[tuple[str, str]]:
    """The gravest edits, near ones joined. A short substantive one gets its neighbours: "not" says little alone."""
    old, new = change.old, change.new
    spans: list[list[int]] = []
    for edit in (edit for edit in change.edits if edit.nature == change.nature):
        if spans and edit.old_span[0] - spans[-1][1] <= _NEAR:
            spans[-1][1::2] = edit.old_span[1], edit.new_span[1]
        else:
            spans.append([*edit.old_span, *edit.new_span])
    for a, a_end, b, b_end in spans if old and new else ():
        sides = [_cut(citation, *span) for citation, span in ((old, (a, a_end)), (new, (b, b_end))) if citation]
        edited = sides[0][1] + sides[1][1]
        if change.nature != "substantive" or len(edited.encode()) > 30 or any(map(str.isdigit, edited)):
            yield sides[0][1], sides[1][1]
        else:
            yield "".join(sides[0]), "".join(sides[1])


def _cut(citation: Citation, start: int, end: int) -> tuple[str, str, str]:
    """A span with a word or a few characters on each side."""
    text, start, end = citation.cited_text, start - citation.start, end - citation.start
    before, after = _WORD_BEFORE.search(text[max(0, start - 30) : start]), _WORD_AFTER.match(text, end)
    return before[0] if before else "", text[start:end], after[0] if after else ""


def quantities_of(change: Change) -> list[str]:
    shown = change.quantities if change.old and change.new else ()
    return [f"{each.before or '∅'} → {each.after or '∅'}" for each in shown]


def remarks_of(change: Change) -> list[str]:
    return [*filter(None, [change.summary]), *(note.message for note in change.notes)]


def notes_of(row: GridRow, answer: Answer | None = None) -> list[Note]:
    """Those of one answer, or else those that name the document, which would be repeated in every cell."""
    notes = dict.fromkeys(note for each in ([answer] if answer else row.answers) for note in each.notes)
    return [note for note in notes if note.message.startswith(f"{row.document}: ") != bool(answer)]


@dataclass(frozen=True, slots=True)
class Words:
    chinese: bool
    words: ClassVar[dict[str, list[str]]] = words_in()

    @classmethod
    def of(cls, result: Comparison | Grid) -> Self:
        if isinstance(result, Grid):
            return cls(is_chinese(" ".join(result.questions)))
        quotes = (change.old or change.new for row in result.comparisons for change in row.changes[:50])
        return cls(is_chinese(" ".join(quote.cited_text[:200] for quote in quotes if quote) or result.base))

    def __call__(self, name: str, **values: object) -> str:
        return self.words[name][self.chinese].format(**values)

    def place(self, citation: Citation | None) -> str:
        if citation is None:
            return ""
        path = " › ".join(shortened(title, 48) for title in citation.section_path)
        return " · ".join(filter(None, [path, self("page", page=citation.page) if citation.page else ""]))

    def full_place(self, citation: Citation, *, with_document: bool) -> str:
        parts = [citation.document * with_document, self.place(citation), self("superseded") * citation.superseded]
        return " · ".join(filter(None, parts))

    def trouble(self, row: ComparedDocument | GridRow | ReviewRow) -> str:
        """Why a row has no result, or nothing if it has one."""
        if row.status == "succeeded":
            return ""
        return f"{self(row.status)}: {row.error.message} {row.error.remedy}".strip() if row.error else self(row.status)

    def outcome(self, row: ComparedDocument) -> str:
        counts = Counter(change.nature for change in row.changes)
        tally = ", ".join(f"{counts[nature]:,} {self(nature)}" for nature in NATURES if counts[nature])
        return self.trouble(row) or tally or self("no_changes")

    def answer(self, answer: Answer) -> str:
        if answer.status == "not_found" and not answer.citations:
            return self("not_found")
        return answer.answer if answer.status == "answered" else f"{self(answer.status)}: {answer.answer}"

    def signed(self, sign_off: SignOff | None, say_value: Callable[[str], str] = str) -> list[str]:
        """Lines that stand before what the machine said: the decision with who and when, its note and its quotes."""
        if sign_off is None:
            return []
        decision = self(sign_off.decision, value=sign_off.value and say_value(sign_off.value.text))
        who = ", ".join(filter(None, [sign_off.by, f"{sign_off.at:%Y-%m-%d %H:%M} UTC"]))
        was = say_value(sign_off.signed.value.text) if sign_off.signed.value else shortened(sign_off.signed.answer, 200)
        quotes = [f"“{one_row(own.cited_text)}” {self.place(own)}".strip() for own in sign_off.citations]
        return [
            *filter(None, [f"{decision} ({who})", self("outdated", was=was) * sign_off.outdated, sign_off.note]),
            *quotes,
        ]

    def gist(self, change: Change) -> str:
        """A change in a line or two."""
        if change.summary:
            return change.summary
        if not (change.old and change.new):
            return self(change.kind) + (f": {shortened(change.new.cited_text, 200)}" if change.new else "")
        lines = [f"{shortened(old, 70) or '∅'} → {shortened(new, 70) or '∅'}" for old, new in _phrases(change)]
        lines = [self(change.kind)] * (change.kind != "modified") + list(dict.fromkeys(lines))
        return "\n".join(lines[:5] + ["…"] * (len(lines) > 5))
