"""What every form of a brief's report holds: a table for each kind of item."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Self

from pincite.language.folding import is_chinese
from pincite.model.answer import Citation
from pincite.model.brief import Brief, BriefItem, ItemKind
from pincite.reports.text import Words

_WORDS = tomllib.loads((Path(__file__).parent / "data" / "brief.toml").read_text(encoding="utf-8"))
_VALUED: tuple[ItemKind, ...] = ("term", "date", "scoring")
_HEADS = {"scoring": ("item", "points"), "obligation": ("party", "words")} | dict.fromkeys(
    ("term", "date"), ("item", "value")
)
Cell = list[tuple[str, str]]  # words, each with their place if they have one


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[tuple[str, int]]  # each with its share of the width, of 100
    rows: list[tuple[list[Cell], str | None]]  # each with the shade of its number


class BriefWords(Words):
    @classmethod
    def for_brief(cls, brief: Brief) -> Self:
        return cls(is_chinese(" ".join(item.label for item in brief.items[:5])))

    def __call__(self, name: str, **values: object) -> str:
        return str(_WORDS[name][self.chinese]) if name in _WORDS else super().__call__(name, **values)

    def kind(self, kind: ItemKind) -> str:
        return self("submitted" if kind == "document" else kind)

    def value(self, item: BriefItem) -> str:
        if item.value is None:
            return self("not_stated") if item.status == "not_found" else ""
        return f"{item.value.text} (= {item.calculation.expression})" if item.calculation else item.value.text

    def remarks(self, item: BriefItem) -> list[str]:
        doubt = [self("needs_review")] * (item.status == "needs_review")
        return [*self.signed(item.sign_off), *doubt, *(note.message for note in item.notes)]

    def source(self, brief: Brief, citation: Citation) -> str:
        place = [citation.document * (len(brief.documents) > 1), self.place(citation)]
        return " · ".join(filter(None, [*place, self("superseded") * citation.superseded]))

    def tables(self, brief: Brief) -> Iterator[Table]:
        for kind, numbered in groupby(enumerate(brief.items, 1), lambda own: own[1].kind):
            names = ("number", *_HEADS.get(kind, ("under", "words")), "source", "notes")
            shares = (
                (5, 24, 7, 52, 12)
                if kind == "scoring"
                else (5, 13, 22, 44, 16)
                if kind in _VALUED
                else (5, 15, 44, 24, 12)
            )
            shades = {"needs_review": "wording", "not_found": "trouble"}
            rows = [(self._cells(brief, number, item), shades.get(item.status)) for number, item in numbered]
            yield Table(self.kind(kind), list(zip(map(self, names), shares, strict=True)), rows)

    def _cells(self, brief: Brief, number: int, item: BriefItem) -> list[Cell]:
        """An item that is its own words is not quoted again, unless they were amended."""
        is_quoted = item.kind in _VALUED or any(own.superseded for own in item.citations)
        sources = [(own.cited_text.replace("\t", " | ") * is_quoted, self.source(brief, own)) for own in item.citations]
        if item.kind in _VALUED:
            said = [[(item.label, item.group or "")], [(self.value(item), "")]]
        else:
            said = [[(item.group or "", "")], [(item.label, "")]]
        return [[(str(number), "")], *said, list(dict.fromkeys(sources)), [("\n".join(self.remarks(item)), "")]]
