"""An amendment may take back an item of an earlier one. What that item had replaced then holds again.

Only a line that says nothing else is taken so. Any other stays a change, which is placed or else noted.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pincite.facts.amendments.changes import WORDS, Change
from pincite.facts.amendments.earlier import item_number
from pincite.facts.amendments.families import serial_in, serial_of, title_of
from pincite.language.folding import fold
from pincite.language.labels import label_number
from pincite.shards.document import OpenDocument


@dataclass(frozen=True)
class Withdrawal:
    change: Change  # which no longer counts
    by: Change


def withdrawals(changes: Sequence[Change], amendments: Sequence[OpenDocument]) -> list[Withdrawal]:
    """Both are in their order. An item that is changed again, or whose withdrawal is withdrawn, still counts."""
    found = list(_worded(changes, amendments))
    void = [change for own in found for change in (own.change, own.by)]

    def stands(own: Withdrawal) -> bool:
        later = (each for each in changes if each not in void and each.words.parse_id != own.change.words.parse_id)
        is_changed_again = any(edit.old.shared(own.change.words) for each in later for edit in each.edits)
        return not (is_changed_again or any(other.change is own.by for other in found))

    return list(filter(stands, found))


def _worded(changes: Sequence[Change], amendments: Sequence[OpenDocument]) -> Iterator[Withdrawal]:
    for order, amendment in enumerate(amendments[1:], 1):
        for own in _of(amendment, changes):
            if (name := _taken_back(own, amendment)) and len(meant := _named(name[0], amendments[:order])) == 1:
                item = _item(label_number(name[name.lastindex or 0]), meant[0], changes)
                yield from (Withdrawal(each, own) for each in item)


def _taken_back(change: Change, amendment: OpenDocument) -> re.Match[str] | None:
    """The name of the item, in one limb with the verb."""
    text, (start, end) = amendment.parse.text, change.words.span
    said = fold(text[start:end] + text[end:].partition("\n")[0])
    if change.quoted and "\t" in said:  # a table's column of old words
        said = said[: change.quoted.start - start] + said[change.quoted.end - start :]
    answer = WORDS["answer"].search(said.replace("\n", " "))
    said = said[opening.end() :] if (opening := answer or WORDS["item_number"].match(said)) else said
    for limb in re.split(r"[,;。]", said):
        name = WORDS["amendment_name"].search(limb)
        if name and name.lastindex and WORDS["takes_back"].search(limb):
            rest = said.replace(name[0], " ", 1)
            says_more = (WORDS[own].search(rest) for own in ("not_only_taken_back", "becomes", "part_of_clause"))
            return None if "this " in name[0] or any(says_more) else name
    return None


def _of(amendment: OpenDocument, changes: Sequence[Change]) -> list[Change]:
    return [own for own in changes if own.words.parse_id == amendment.ref.parse_id]


def _item(number: str, amendment: OpenDocument, changes: Sequence[Change]) -> list[Change]:
    """Nothing where several lines bear the number, as 二、 and （2） do."""
    found = [own for own in _of(amendment, changes) if item_number(amendment, own.words.start) == number]
    found = [own for own in found if own.placed or not own.implied] or found  # a heading changes nothing
    return found if len({amendment.parse.text.rfind("\n", 0, own.words.start) for own in found}) == 1 else []


def _named(name: str, earlier: Sequence[OpenDocument]) -> Sequence[OpenDocument]:
    """By its number, or else by the two characters that it is called by: 答疑纪要 is not the 更正公告."""
    if (serial := serial_in(name)) is not None:
        return [own for own in earlier if serial_of(own) == serial]
    return earlier if name.isascii() or len(earlier) == 1 else [own for own in earlier if name[:2] in title_of(own)]
