"""What every form of a brief's report holds: a table for each kind of item."""

from collections.abc import Iterator
from itertools import groupby
from typing import Self

from pincite.language.folding import is_chinese
from pincite.model.answer import Citation
from pincite.model.brief import Brief, BriefItem, ItemKind
from pincite.reports.tables import Row, Style, Table, Text, is_overruled, plain
from pincite.reports.text import Words, one_row, words_in

_TERMS = {"number": 5, "item": 12, "value": 21, "source": 42, "notes": 20}
_CLAUSES = {"number": 5, "under": 14, "words": 42, "source": 23, "notes": 16}
_COLUMNS = {
    "term": _TERMS,
    "date": _TERMS,
    "scoring": {"number": 5, "item": 22, "points": 8, "source": 49, "notes": 16},
    "obligation": {"number": 5, "party": 14, "words": 42, "source": 23, "notes": 16},
}
_VALUED: tuple[ItemKind, ...] = ("term", "date", "scoring")
_SHADES = {"needs_review": "wording", "not_found": "trouble"}


class BriefWords(Words):
    words = words_in("brief.toml")

    @classmethod
    def for_brief(cls, brief: Brief) -> Self:
        return cls(is_chinese(" ".join(item.label for item in brief.items[:5])))

    def kind(self, kind: ItemKind) -> str:
        return self("submitted" if kind == "document" else kind)

    def value(self, item: BriefItem) -> str:
        if item.value is None:
            return self("not_stated") if item.status == "not_found" else ""
        return f"{item.value.text} (= {item.calculation.expression})" if item.calculation else item.value.text

    def remarks(self, item: BriefItem) -> list[str]:
        doubt = [self("needs_review")] * (_open_status(item) == "needs_review")
        return [*self.signed(item.sign_off), *doubt, *(note.message for note in item.notes)]

    def source(self, brief: Brief, citation: Citation) -> str:
        return self.full_place(citation, with_document=len(brief.documents) > 1)

    def tables(self, brief: Brief) -> Iterator[Table]:
        for kind, numbered in groupby(enumerate(brief.items, 1), lambda own: own[1].kind):
            columns = [(self(name), share) for name, share in _COLUMNS.get(kind, _CLAUSES).items()]
            yield Table(self.kind(kind), columns, [self._row(brief, number, item) for number, item in numbered])

    def _row(self, brief: Brief, number: int, item: BriefItem) -> Row:
        """An item that is its own words is not quoted again, unless they were amended."""
        is_valued = item.kind in _VALUED
        is_quoted = is_valued or any(own.superseded for own in item.citations)
        sources = [
            Text(one_row(own.cited_text) * is_quoted, self.source(brief, own), _style_of(own)) for own in item.citations
        ]
        style: Style = "struck" if is_overruled(item.sign_off) else "strong" if is_valued and item.value else "plain"
        said = [Text(self.value(item) if is_valued else item.label, style=style)]
        if item.sign_off and item.sign_off.value:
            said.insert(0, Text(item.sign_off.value.text, style="strong"))
        subject = [Text(item.label, item.group or "")] if is_valued else plain(item.group or "")
        shade = _SHADES.get(_open_status(item))
        cells = [plain(str(number)), subject, said, list(dict.fromkeys(sources)), plain(*self.remarks(item))]
        return Row(cells, {0: shade} if shade else {})


def _style_of(citation: Citation) -> Style:
    """Where only a value was superseded, the rest of the sentence still holds."""
    return "struck" if citation.superseded and not citation.value_spans else "plain"


def _open_status(item: BriefItem) -> str:
    """What a person has signed off is no longer in doubt."""
    return "answered" if item.sign_off and not item.sign_off.outdated else item.status
