"""Which documents are amendments, what each amends, and in which order. A file's name plays no part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pincite.facts.amendments.changes import WORDS
from pincite.language.folding import fold
from pincite.language.labels import leading_label
from pincite.language.numerals import parse_number
from pincite.language.quantities import find_quantities
from pincite.language.terms import word_terms
from pincite.router.query.amendment_names import is_bid
from pincite.shards.document import OpenDocument

_COVER, _COVER_LINES, _LONGEST_TITLE, _OPENING, _PREAMBLE = 600, 6, 160, 5000, 1200
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NAMED = 0.6  # the share of a title that an amendment must repeat
_SPACED = re.compile(r"(?<=[^\x00-\x7f]) +(?=[^\x00-\x7f])")


@dataclass(frozen=True)
class Family:
    bases: tuple[OpenDocument, ...]  # several where a tender comes in volumes; none where it was not given
    amendments: tuple[OpenDocument, ...]  # earliest first


def is_amendment(document: OpenDocument) -> bool:
    return bool(title_of(document))


def families_of(documents: Sequence[OpenDocument]) -> list[Family]:
    amendments = [document for document in documents if is_amendment(document)]
    others = [document for document in documents if amendments and document not in amendments]
    candidates = [document for document in others if not is_bid(document)]
    families: dict[tuple[OpenDocument, ...], list[OpenDocument]] = {}
    for amendment in amendments:
        ties = [_tie(amendment, base) for base in candidates]
        best = max(ties, default=-1)
        bases = [base for base, tie in zip(candidates, ties, strict=True) if tie == best and tie >= 0]
        if best > 0 or len(bases) == 1 or not candidates:
            families.setdefault(tuple(bases), []).append(amendment)
    return [Family(bases, _in_order(own)) for bases, own in families.items() if len(bases) + len(own) > 1]


def _cover(document: OpenDocument) -> list[str]:
    """The lines before the first numbered clause. They come from the index, so that no parse is loaded."""
    lines: list[str] = []
    for sentence in list(document.sentences(0, _COVER))[:_COVER_LINES]:
        label = leading_label(sentence.folded)
        if lines and label and label.kind != "attachment":
            break
        lines.append(_SPACED.sub("", sentence.folded))
    return lines


def title_of(document: OpenDocument) -> str:
    for line in _cover(document):
        if WORDS["names_itself"].search(line):
            return line[:_LONGEST_TITLE]
        if len(line) <= _LONGEST_TITLE and WORDS["title"].search(line) and not WORDS["not_title"].search(line):
            return line
    return ""


def _tie(amendment: OpenDocument, base: OpenDocument) -> int:
    """How much speaks for this being what is amended. Negative where it is another deal's."""
    ours, theirs = (fold(document.parse.text[:_OPENING]) for document in (amendment, base))
    numbers = [WORDS["project_number"].findall(text) for text in (ours, theirs)]
    if any(_bare(number) in _bare(text) for own, text in zip(numbers, (theirs, ours), strict=True) for number in own):
        return 10
    profile, said = base.parse.profile, word_terms(ours)
    title = word_terms(fold(profile.title or ""))
    named = len(title & said) > _NAMED * len(title)
    parties = _named_parties(base, said)
    dated = any(q.kind == "date" and q.unit == "day" and q.shown() == profile.date for q in find_quantities(ours))
    strangers = (
        amendment.parse.profile.parties and profile.parties and not _named_parties(amendment, word_terms(theirs))
    )
    if (all(numbers) and not (named and parties)) or (strangers and not parties and not dated):
        return -1
    return 2 * min(parties, 2) + 2 * named + dated


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _named_parties(document: OpenDocument, said: frozenset[str]) -> int:
    names = (word_terms(WORDS["company_form"].sub("", fold(party))) for party in document.parse.profile.parties)
    return sum(bool(name) and name <= said for name in names)


def _in_order(amendments: list[OpenDocument]) -> tuple[OpenDocument, ...]:
    dates = {amendment: _date(amendment) for amendment in amendments}
    by_date = all(dates.values())
    return tuple(
        sorted(amendments, key=lambda own: (dates[own] * by_date, serial_of(own), dates[own], own.ref.parse_id))
    )


def _date(amendment: OpenDocument) -> str:
    """The day that it was issued or signed, and not one of those that it sets or recites."""
    lines = fold(amendment.parse.text).split("\n")
    dated = [(line, q) for line in lines for q in find_quantities(line) if q.kind == "date" and q.unit != "year"]
    dated = [(line, q) for line, q in dated if not WORDS["of_the_base"].search(line[: q.start])]
    if labelled := [q.shown() for line, q in dated if WORDS["issued"].search(line[: q.start])]:
        return max(labelled)
    signed = (
        q for line, q in dated if q.unit == "day" and WORDS["signed"].fullmatch(f"{line[: q.start]}§{line[q.end :]}")
    )
    if alone := [q.shown() for q in signed]:
        return alone[-1]
    preamble = ""
    for line in lines:
        if len(preamble) > _PREAMBLE or not line.isascii():
            break
        if preamble and (leading_label(line) or WORDS["becomes"].search(line)):
            break
        preamble += f"{line} "
    return max((q.shown() for q in find_quantities(preamble) if q.kind == "date"), default="")


def serial_of(amendment: OpenDocument) -> int:
    """The first of a series often bears no number."""
    lines = (line for line in _cover(amendment) if len(line) <= _LONGEST_TITLE and not WORDS["not_title"].search(line))
    return next(filter(None, map(serial_in, (title_of(amendment), *lines))), 1)


def serial_in(name: str) -> int | None:
    if not (found := WORDS["serial"].search(name)):
        return None
    word = found[found.lastindex or 0]
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else int(parse_number(word) or 1)
