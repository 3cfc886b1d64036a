"""The labels by which a text refers to other parts of itself."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pincite.language.labels import Label, find_labels, label_number
from pincite.language.patterns import deferred
from pincite.language.word_file import WordFile

_WORDS = WordFile("cross_references.toml")
_LISTED = deferred(r"(?P<number>\d{1,4}(?:\.\d{1,3})*(?!\d)[a-z]?|[ivx]{1,5}\b)?(?P<items>(?:\(\w{1,4}\))*)")
_TITLE_BEFORE = deferred(r"《([^《》]+)》(?:\([^()]*\))?[中的之]{0,2} ?$")
_REACH = 60


def references_in(folded: str) -> Iterator[tuple[Label, bool]]:
    """Each label of a sentence, and whether it is the text's own and not a statute's or another agreement's.

    The 3.2 of "Sections 3.1 and 3.2" is one too.
    """
    for chain in _chains(folded):
        start, end = chain[0].start, _end_of_list(folded, chain[-1].end)
        before = folded[max(0, start - _REACH) : start]
        outside = _WORDS["outside_before"].search(before) or _WORDS["outside_after"].match(folded, end)
        said = _WORDS["own_before"].search(before) or _WORDS["says_own"].match(folded, end)
        cites_law = chain[0].kind != "attachment" and _WORDS["cites_law"].search(folded)
        own = bool(said or not (outside or cites_law))
        is_bare = folded[start : chain[0].end].replace(".", "").isdecimal()
        if not is_bare or _WORDS["pointer"].search(before):
            yield from ((label, own) for label in chain)


def title_before(folded: str, label: Label) -> str | None:
    """The 投标人须知 of 《投标人须知》第3条, which may be a part of the text or another book."""
    found = _TITLE_BEFORE.search(folded, max(0, label.start - _REACH), label.start)
    return found[1] if found else None


def _chains(folded: str) -> list[list[Label]]:
    """Labels that are listed together or narrow one another share their owner."""
    chains: list[list[Label]] = []
    for label in find_labels(folded):
        last = chains[-1][-1] if chains else None
        if last and label.start < last.end:
            continue
        between = folded[_end_of_list(folded, last.end) : label.start] if last else "."
        if between in ("", " ", " of ", "的") or _WORDS["list_joiner"].fullmatch(between):
            chains[-1].append(label)
        else:
            chains.append([label])
        for found in _listed(folded, label.end):
            if "." in label.number and "." in (found["number"] or "") and label.style.isascii():
                items = tuple(label_number(item) for item in re.findall(r"\w+", found["items"]))
                number = label_number(found["number"])
                chains[-1].append(replace(label, start=found.start(), end=found.end(), number=number, items=items))
    return chains


def _listed(folded: str, end: int) -> Iterator[re.Match[str]]:
    while (joiner := _WORDS["list_joiner"].match(folded, end)) and (found := _LISTED.match(folded, joiner.end())):
        if not found[0] or folded[found.end() : found.end() + 1] == "%":
            return
        yield found
        end = found.end()


def _end_of_list(folded: str, end: int) -> int:
    return max((found.end() for found in _listed(folded, end)), default=end)
